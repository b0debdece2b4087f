// Command bench measures krmd beside its last release, kyaml, patch.nu, yq, kubeconform and dyff in one run, and prints
// Markdown tables. It fails if two contestants give different data, and never because of a time.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

type bench struct {
	patchNu string
	full    bool
	only    *regexp.Regexp
	// folder holds the programs and their input until the run ends.
	folder       string
	now, release *version
	// krmctl builds that program when it is first needed, and returns its path.
	krmctl func() (string, error)
}

func main() {
	b := &bench{only: regexp.MustCompile("")}
	commit := flag.String("release", "", "the `commit` of the last release")
	manifests := flag.String("manifests", "", "a `folder` of folders of real manifests, with a Deployment named frontend")
	flag.StringVar(&b.patchNu, "patch-nu", "", "the `path` of OSM's patch.nu; without it, that contestant is left out")
	flag.BoolVar(&b.full, "full", false, "take more samples, and add 10,000 resources and throughput")
	flag.TextVar(b.only, "only", regexp.MustCompile(""), "measure only the cells whose \"table: row: column\" matches this `regexp`")
	flag.Parse()
	if err := b.run(*commit, *manifests); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(commit, manifests string) (err error) {
	if commit == "" {
		return errors.New("-release is missing; use make bench")
	}
	b.folder, err = os.MkdirTemp("", "krmd-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	released := filepath.Join(b.folder, "source")
	if err := checkOut(commit, released); err != nil {
		return err
	}
	b.release, err = startVersion(released, filepath.Join(b.folder, "release"))
	if err != nil {
		return err
	}
	defer b.release.stop()
	b.now, err = startVersion(".", filepath.Join(b.folder, "now"))
	if err != nil {
		return err
	}
	defer b.now.stop()
	b.krmctl = sync.OnceValues(b.now.buildKrmctl)

	lists, err := b.lists(manifests)
	if err != nil {
		return err
	}
	tables := []table{b.againstRelease(lists), b.stepsAgainstEdits(lists), b.againstPeers(lists), b.againstKubeconform()}
	tables = append(tables, b.againstDyff(), b.growthOfVersions(), b.growth(), b.peakMemory())
	if b.full {
		tables = append(tables, b.throughput())
	}
	for _, t := range tables {
		if err := t.print(b.only); err != nil {
			return err
		}
	}
	return nil
}
