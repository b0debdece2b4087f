package main

import (
	"errors"
	"reflect"
	"slices"
	"time"

	yaml "go.yaml.in/yaml/v2"
)

var errOtherData = errors.New("the contestants gave different data")

// outcome is how a race between two contestants ended.
type outcome struct {
	// own and other are their median times, in milliseconds.
	own, other float64
	// ownResult and otherResult are what they gave.
	ownResult, otherResult string
}

// race times two contestants. They take turns, so that a busy moment on the machine slows both alike.
func (b *bench) race(own, other entry) (outcome, error) {
	var contestants []*contestant
	for _, start := range []entry{own, other} {
		c, err := start()
		if err != nil {
			return outcome{}, err
		}
		defer c.stop()
		contestants = append(contestants, c)
	}
	rounds, turn := 3, 50*time.Millisecond
	if b.full {
		rounds, turn = 10, 120*time.Millisecond
	}
	var samples [2][]time.Duration
	for range rounds {
		for i, c := range contestants {
			times, err := c.repeat(turn)
			if err != nil {
				return outcome{}, err
			}
			samples[i] = append(samples[i], times...)
		}
	}
	return outcome{median(samples[0]), median(samples[1]), contestants[0].result, contestants[1].result}, nil
}

// checkSame fails unless two texts hold the same data.
func checkSame(one, other string) error {
	if one == other {
		return nil
	}
	var oneData, otherData any
	if err := errors.Join(yaml.Unmarshal([]byte(one), &oneData), yaml.Unmarshal([]byte(other), &otherData)); err != nil {
		return err
	}
	if !reflect.DeepEqual(oneData, otherData) {
		return errOtherData
	}
	return nil
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
