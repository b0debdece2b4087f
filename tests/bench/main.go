// Command bench measures krmd beside kyaml, patch.nu, yq, kubeconform and dyff in one run, and prints
// Markdown tables. It fails if two contestants give different data, and never because of a time.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

type bench struct {
	patchNu string
	full    bool
	only    *regexp.Regexp
	// folder holds the programs and their input until the run ends.
	folder string
	krmd   *krmd
}

func main() {
	b := &bench{only: regexp.MustCompile("")}
	manifests := flag.String("manifests", "", "a `folder` of folders of real manifests, with a Deployment named frontend")
	flag.StringVar(&b.patchNu, "patch-nu", "", "the `path` of OSM's patch.nu; without it, that contestant is left out")
	flag.BoolVar(&b.full, "full", false, "take more samples, and add 10,000 resources and throughput")
	flag.TextVar(b.only, "only", regexp.MustCompile(""), "measure only the cells whose \"table: row: column\" matches this `regexp`")
	flag.Parse()
	if err := b.run(*manifests); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(manifests string) (err error) {
	b.folder, err = os.MkdirTemp("", "krmd-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	b.krmd, err = startKrmd(filepath.Join(b.folder, "bin"))
	if err != nil {
		return err
	}
	defer b.krmd.stop()

	lists, err := b.lists(manifests)
	if err != nil {
		return err
	}
	tables := []table{b.againstPeers(lists), b.stepsAgainstEdits(lists), b.againstKubeconform()}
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
