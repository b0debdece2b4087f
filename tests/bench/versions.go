package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// versions are files with a stream of resources each: a base, and two sets of changes to it.
type versions struct {
	base, ours, theirs string
	// merged is the text that has both sets.
	merged string
	// planted holds the new values in theirs. Each is there once.
	planted []string
}

// writeVersions changes one Deployment in every so many: ours its arguments, and theirs its image.
// Those are neighbouring lines, so a merge by lines would have a conflict in each.
func (b *bench) writeVersions(resources, every int) (versions, error) {
	base, err := textsOfResources(resources, nil)
	if err != nil {
		return versions{}, err
	}
	var v versions
	var ours, theirs, merged []string
	deployments := 0
	for _, text := range base {
		ourChange, theirChange := strings.NewReplacer(), strings.NewReplacer()
		if strings.Contains(text, "\nkind: Deployment\n") {
			deployments++
			if deployments%every == 0 {
				tag := fmt.Sprintf(":2.0.%d-new", deployments)
				v.planted = append(v.planted, tag)
				ourChange = strings.NewReplacer(`"8080"]`, `"9090"]`)
				theirChange = strings.NewReplacer(":1.4.7", tag)
			}
		}
		ours = append(ours, ourChange.Replace(text))
		theirs = append(theirs, theirChange.Replace(text))
		merged = append(merged, ourChange.Replace(theirChange.Replace(text)))
	}
	folder, err := os.MkdirTemp(b.folder, "versions-")
	if err != nil {
		return versions{}, err
	}
	v.base, v.ours, v.theirs = filepath.Join(folder, "base.yaml"), filepath.Join(folder, "ours.yaml"), filepath.Join(folder, "theirs.yaml")
	v.merged = strings.Join(merged, "---\n")
	for path, texts := range map[string][]string{v.base: base, v.ours: ours, v.theirs: theirs} {
		if err := os.WriteFile(path, []byte(strings.Join(texts, "---\n")), 0o600); err != nil {
			return versions{}, err
		}
	}
	return v, nil
}

// comparing enters a program that compares the base with theirs, and exits with 1 since they differ.
func (v versions) comparing(program string, flags ...string) entry {
	return running(func() (string, error) {
		report, err := exec.Command(program, append(flags, v.base, v.theirs)...).Output()
		if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 {
			return string(report), nil
		}
		return "", errors.Join(fmt.Errorf("%s did not exit with 1", program), err)
	})
}

// checkReport fails unless a report names each planted value once, and has a line with the mark of a change for just those.
func (v versions) checkReport(report, mark string) error {
	for _, value := range v.planted {
		if strings.Count(report, value) != 1 {
			return fmt.Errorf("the report does not name %s once: %.1000s", value, report)
		}
	}
	if found := strings.Count(report, mark); found != len(v.planted) || found == 0 {
		return fmt.Errorf("the report has %d changes, where %d were planted: %.1000s", found, len(v.planted), report)
	}
	return nil
}

// These stand once for each changed value in a report.
const markOfKrmctl, markOfDyff = " -> ", "± value change"

// againstDyff says how many times faster krmctl diff is than dyff, both as processes.
func (b *bench) againstDyff() table {
	measure := func(column int) (string, error) {
		krmctl := b.krmd.programs.Path("krmctl")
		v, err := b.writeVersions(1000, []int{25, 1}[column])
		if err != nil {
			return "", err
		}
		result, err := b.race(v.comparing(krmctl, "diff"), v.comparing("dyff", "between", "--set-exit-code", "--omit-header"))
		if err != nil {
			return "", err
		}
		err = errors.Join(v.checkReport(result.ownResult, markOfKrmctl), v.checkReport(result.otherResult, markOfDyff))
		return fmt.Sprintf("%.1f (%.0f ms)", result.other/result.own, result.own), err
	}
	return table{"Times as fast as dyff", []string{"1,000 YAML, 10 changes", "1,000 YAML, 250 changes"}, []row{{"krmctl diff", measure}}}
}

// growthOfVersions times diff and merge as processes, with a change to every fourth resource.
func (b *bench) growthOfVersions() table {
	measure := func(enter func(krmctl string, v versions) entry, check func(v versions, result string) error) func(int) (string, error) {
		return func(int) (string, error) {
			krmctl := b.krmd.programs.Path("krmctl")
			small, smallErr := b.writeVersions(1000, 1)
			large, largeErr := b.writeVersions(10000, 1)
			if err := errors.Join(smallErr, largeErr); err != nil {
				return "", err
			}
			result, err := b.race(enter(krmctl, small), enter(krmctl, large))
			if err != nil {
				return "", err
			}
			err = errors.Join(check(small, result.ownResult), check(large, result.otherResult))
			return fmt.Sprintf("%.1f (%.0f ms, %.0f ms)", result.other/result.own, result.own, result.other), err
		}
	}
	diff := measure(
		func(krmctl string, v versions) entry { return v.comparing(krmctl, "diff") },
		func(v versions, report string) error { return v.checkReport(report, markOfKrmctl) },
	)
	merge := measure(
		func(krmctl string, v versions) entry { return executing(krmctl, "merge", v.base, v.ours, v.theirs) },
		versions.checkMerged,
	)
	return table{"Growth of diff and merge", []string{"From 1,000 to 10,000 resources"}, []row{{"krmctl diff", diff}, {"krmctl merge", merge}}}
}

func (v versions) checkMerged(result string) error {
	if result != v.merged {
		return errors.New("the merged text is not the base with the changes of both sides")
	}
	return nil
}
