package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/krmd/krmd/tests/internal/workload"
)

// stepsAgainstEdits says how many times longer ten steps of one edit take than one step of the same ten edits.
func (b *bench) stepsAgainstEdits(lists []list) table {
	compare := func(name string, taskFor func(list) task) row {
		return row{name, func(column int) (string, error) {
			l := lists[column]
			result, err := b.race(b.krmd.calling(inProcess, inSteps(1, taskFor)(l).request), b.krmd.calling(inProcess, inSteps(10, taskFor)(l).request))
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("%.2f", result.own/result.other), checkSame(result.ownResult, result.otherResult)
		}}
	}
	return table{"Ten steps, in times as long as one step", namesOf(lists), []row{
		compare("Ten edits, in process", tenEdits),
		compare("Ten edits on every resource, in process", tenEditsOnAll),
	}}
}

// peer enters another program with a task. The file holds the list.
type peer func(l list, t task, file string) entry

func kyaml(l list, t task, _ string) entry {
	return running(func() (string, error) { return withKyaml(l.text, t.kyaml) })
}

func yq(l list, t task, file string) entry {
	return executing("yq", "-p", l.format, "-o", l.format, t.yq, file)
}

func (b *bench) nu(l list, t task, file string) entry {
	script := fmt.Sprintf("use %q *; open --raw %q | from %s | %s | to %[3]s", b.patchNu, file, l.format, t.nu)
	return executing("nu", "--no-config-file", "-c", script)
}

// againstPeers says how many times faster krmd is than other programs.
func (b *bench) againstPeers(lists []list) table {
	if !b.full {
		// On a short list, the peers' time is that of starting a process.
		lists = slices.DeleteFunc(slices.Clone(lists), func(l list) bool { return l.name == "20" })
	}
	// If altersValues is set, other data on the real list gets a mark and does not fail the run.
	compare := func(name, way string, taskFor func(list) task, other peer, altersValues bool) row {
		return row{name, func(column int) (string, error) {
			l, file := lists[column], filepath.Join(b.folder, "list")
			if err := os.WriteFile(file, []byte(l.text), 0o600); err != nil {
				return "", err
			}
			t := taskFor(l)
			result, err := b.race(b.krmd.calling(way, t.request), other(l, t, file))
			if err != nil {
				return "", err
			}
			cell := fmt.Sprintf("%.0f (%.1f ms)", result.other/result.own, result.own)
			err = checkSame(result.ownResult, result.otherResult)
			if errors.Is(err, errOtherData) && altersValues && l.real {
				return cell + `\*`, nil
			}
			return cell, err
		}}
	}
	rows := []row{
		compare("kyaml: ten edits, in process", inProcess, tenEdits, kyaml, false),
		compare("yq: one edit, REST", overREST, oneEdit, yq, false),
		compare("yq: get `..image`, REST", overREST, gettingImages, yq, false),
	}
	if b.patchNu != "" {
		rows = append(rows, compare("patch.nu: ten edits, REST", overREST, tenEdits, b.nu, true))
	}
	if b.full {
		rows = append(rows,
			compare("kyaml: one edit, in process", inProcess, oneEdit, kyaml, false),
			compare("kyaml: sort, in process", inProcess, sorting, kyaml, false),
			compare("kyaml: filter, in process", inProcess, filtering, kyaml, false),
			compare("yq: ten edits, REST", overREST, tenEdits, yq, false),
			compare("yq: sort, REST", overREST, sorting, yq, false),
			compare("yq: filter, REST", overREST, filtering, yq, false))
	}
	return table{"Times as fast as a peer", namesOf(lists), rows}
}

// growth says how many times longer ten times the input takes.
func (b *bench) growth() table {
	tasks := []func(list) task{oneEdit, tenEdits, sorting, filtering, gettingImages}
	t := table{title: "Growth from 1,000 to 10,000 resources", columns: []string{"One edit", "Ten edits", "Sort", "Filter", "Get"}}
	small, large := inBothFormats("In process,", workload.YAML(1000), false), inBothFormats("", workload.YAML(10000), false)
	for i, name := range namesOf(small) {
		t.rows = append(t.rows, row{name, func(column int) (string, error) {
			taskFor := tasks[column]
			result, err := b.race(b.krmd.calling(inProcess, taskFor(small[i]).request), b.krmd.calling(inProcess, taskFor(large[i]).request))
			return fmt.Sprintf("%.1f", result.other/result.own), err
		}})
	}
	return t
}
