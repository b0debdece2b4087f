//go:build e2e

package e2e_test

import "testing"

func TestGitAppliesADiffAsInPlaceWouldWrite(t *testing.T) {
	sh := newShell(t)
	sh.run(`git init -q .; mkdir -p work/m/deep; cd work/m
		resource() { printf 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n' "$1"; }
		resource a | sed 's/$/\r/' > crlf.yaml
		printf %s "$(resource b)" > deep/unended.yaml
		{ printf '\357\273\277'; resource c; } > bom.yaml
		resource d | tr '\n' '\r' > cr.yaml
		for name in 'a b' ' lead' 'é "q" \' $'tab\tline\nesc\033'; do resource e > "$name.yaml"; done
		resource moved > old.yaml
		cp -R .. ../../want`)
	for _, edit := range []string{`--upsert data.a=b`, `--name moved --set-filename 'new dir/né.yaml'`} {
		for _, folder := range []string{`./m/`, `"$PWD/m"`} {
			sh.run(`cp -R work try; cd try; krmctl patch ` + edit + ` --diff ` + folder + ` | git apply -p0
				cd ..; cp -R want wanted; krmctl patch ` + edit + ` --in-place wanted/m
				diff -r try wanted; if diff -r try work > /dev/null; then exit 1; fi; rm -r try wanted`)
		}
	}
}

func TestADiffOfFilesElsewhereApplies(t *testing.T) {
	sh := newShell(t)
	sh.run(`git init -q repo; mkdir -p repo/m repo/here outside; ln -s ../m repo/here/link`)
	for _, call := range []string{`cd repo/here; diffOf ../m`, `cd repo/here; diffOf link/`, `cd outside; diffOf "$top/repo/m"`} {
		for _, apply := range []string{`git apply -p0`, `patch -s -p0`} {
			sh.write("repo/m/a.yaml", "apiVersion: v1\nkind: A\n")
			sh.want(`top=$PWD; diffOf() { krmctl patch --upsert a=b --diff "$1" > "$top/a.diff"; }
				(`+call+`); cd repo; `+apply+` < ../a.diff; tail -1 m/a.yaml`, "a: b")
		}
	}
}

func TestNoToolWritesAMaskedDiffToAFile(t *testing.T) {
	sh := newShell(t)
	const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n"
	sh.write("s.yaml", secret)
	for _, edit := range []string{`--upsert stringData.a=b`, `--upsert stringData.a=b --set-filename new.yaml`} {
		sh.run(`krmctl patch ` + edit + ` --diff . > masked.diff`)
		sh.refuses(`git apply -p0 masked.diff`, "error")
		sh.want(`cat *.yaml`, secret)
	}
	sh.refuses(`krmctl patch --upsert stringData.a=b --diff . | patch -p0`, "FAILED")
	sh.want(`cat s.yaml`, secret)
}

func TestADiffOfALargeRealManifestRemovesNothing(t *testing.T) {
	needShared(t)
	sh := newShell(t)
	sh.run(`cp "$SHARED/public/manifests/kubeflow-manifests/knative-serving-serving-core.yaml" a.yaml; chmod u+w a.yaml
		krmctl patch --upsert metadata.labels.team=a --upsert metadata.annotations.owner=b --diff a.yaml > a.diff`)
	sh.want(`grep ^- a.diff`, "--- a.yaml\n")
}
