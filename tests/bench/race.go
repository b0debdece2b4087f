package main

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"time"

	yaml "go.yaml.in/yaml/v2"
)

// agree checks that every contestant gives the same data as the first. If tolerant is set, a contestant
// from the index firstTolerated on may differ, and then gets the mark "*".
func agree(contestants []contestant, tolerant bool, firstTolerated int) (marks []string, err error) {
	var want any
	for i, run := range contestants {
		result, err := run()
		if err != nil {
			return nil, err
		}
		var got any
		if err := yaml.Unmarshal([]byte(result()), &got); err != nil {
			return nil, fmt.Errorf("contestant %d: %w", i, err)
		}
		if i == 0 {
			want = got
		}
		switch {
		case reflect.DeepEqual(got, want):
			marks = append(marks, "")
		case tolerant && i >= firstTolerated:
			marks = append(marks, "*")
		default:
			return nil, fmt.Errorf("contestant %d gave other data than krmd", i)
		}
	}
	return marks, nil
}

// race returns each contestant's median time in milliseconds. They take turns, so that a busy moment on the machine slows them all alike.
func race(contestants []contestant, rounds int) (medians []float64, err error) {
	const turn = 120 * time.Millisecond
	samples := make([][]time.Duration, len(contestants))
	for range rounds {
		for i, run := range contestants {
			runtime.GC()
			for begun := time.Now(); time.Since(begun) < turn; {
				start := time.Now()
				if _, err := run(); err != nil {
					return nil, err
				}
				samples[i] = append(samples[i], time.Since(start))
			}
		}
	}
	for _, times := range samples {
		medians = append(medians, percentile(times, 50))
	}
	return medians, nil
}

func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[len(times)*percent/100].Seconds() * 1000
}
