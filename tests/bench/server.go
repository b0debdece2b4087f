package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/workload"
)

// peakMemory says how many times the size of a request is resident at the peak, with a label on every resource.
func (b *bench) peakMemory() table {
	const size = 30e6
	ways := []string{overREST, overGRPC}
	measure := func(name string, generate func(bytes int) string) row {
		lists := sync.OnceValue(func() []list { return inBothFormats("", generate(size), false) })
		return row{name, func(column int) (string, error) {
			l, way := lists()[column/2], ways[column%2]
			peak, err := b.krmd.peakFor(way, l)
			return fmt.Sprintf("%.1f", peak), err
		}}
	}
	return table{"Peak memory ÷ request, for a label on 30 MB", []string{"YAML, REST", "YAML, gRPC", "JSON, REST", "JSON, gRPC"}, []row{
		measure("Ordinary resources", workload.OfSize),
		measure("Resources of 150 bytes", workload.SmallConfigMaps),
	}}
}

// peakFor has a new server label every resource. It returns the server's peak as a multiple of the list's size.
func (k *krmd) peakFor(way string, l list) (peak float64, err error) {
	fresh := &krmd{programs: k.programs}
	fresh.server, err = k.programs.Start()
	if err != nil {
		return 0, err
	}
	defer fresh.stop()
	request := &krmdv1.PatchRequest{ResourceList: l.document(), Edits: []*krmdv1.Edit{client.Upsert("metadata.labels.team", "platform")}}
	caller, err := fresh.calling(way, request)()
	if err != nil {
		return 0, err
	}
	defer caller.stop()
	resources := strings.Count(l.text, "apiVersion") - 1
	if labels := strings.Count(caller.result, "platform"); labels != resources {
		return 0, fmt.Errorf("%d of %d resources got the label", labels, resources)
	}
	bytes, err := fresh.server.Memory("VmHWM")
	return float64(bytes) / float64(len(l.text)), err
}

const callers = 8

func (b *bench) throughput() table {
	t := table{title: fmt.Sprintf("Calls a second, for one edit from %d callers", callers), columns: []string{overREST, overGRPC}}
	for _, count := range []int{20, 1000} {
		request := oneEdit(list{format: "yaml", text: workload.YAML(count)}).request
		t.rows = append(t.rows, row{fmt.Sprint(count, " resources"), func(column int) (string, error) {
			rate, err := crowd(b.krmd.calling(t.columns[column], request))
			return fmt.Sprintf("%.0f", rate), err
		}})
	}
	return t
}

// crowd has several callers repeat a call at the same time, and returns the calls in a second.
func crowd(start entry) (float64, error) {
	const duration = 3 * time.Second
	var contestants []*contestant
	for range callers {
		c, err := start()
		if err != nil {
			return 0, err
		}
		defer c.stop()
		contestants = append(contestants, c)
	}
	samples, failures := make([][]time.Duration, callers), make([]error, callers)
	var group sync.WaitGroup
	for i, c := range contestants {
		group.Go(func() { samples[i], failures[i] = c.repeat(duration) })
	}
	group.Wait()
	if err := errors.Join(failures...); err != nil {
		return 0, err
	}
	return float64(len(slices.Concat(samples...))) / duration.Seconds(), nil
}
