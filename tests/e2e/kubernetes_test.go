//go:build e2e

package e2e_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

// newCluster returns a shell whose kubectl reaches a new kube-apiserver on loopback, which also has some flags.
func newCluster(t *testing.T, flags ...string) *shell {
	sh, id := newShell(t), harness.NewIdentity(t, t.TempDir())
	for _, name := range []string{"ETCD", "PEER", "API"} {
		sh.setFreePort(name)
	}
	sh.set("CERT", id.Cert)
	sh.set("KEY", id.Key)
	sh.set("HOME", sh.dir)
	sh.set("KUBECONFIG", sh.write("kubeconfig", ""))
	sh.write("tokens.csv", "test,admin,1,system:masters\n")
	sh.background(`etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls http://127.0.0.1:$ETCD --advertise-client-urls http://127.0.0.1:$ETCD \
		--listen-peer-urls http://127.0.0.1:$PEER --initial-advertise-peer-urls http://127.0.0.1:$PEER --initial-cluster default=http://127.0.0.1:$PEER`)
	sh.background(`kube-apiserver --etcd-servers http://127.0.0.1:$ETCD --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port $API \
		--endpoint-reconciler-type none --tls-cert-file $CERT --tls-private-key-file $KEY --token-auth-file tokens.csv \
		--service-account-key-file $KEY --service-account-signing-key-file $KEY --service-account-issuer https://127.0.0.1 \
		--service-cluster-ip-range 10.0.0.0/24 --disable-admission-plugins ServiceAccount ` + strings.Join(flags, " "))
	sh.run(`kubectl config set-cluster test --server https://127.0.0.1:$API --certificate-authority $CERT
		kubectl config set-credentials test --token test
		kubectl config set-context test --cluster test --user test
		kubectl config use-context test`)
	sh.await(`kubectl get --raw /readyz && kubectl get namespace default`)
	return sh
}

// register starts krmd, and registers the webhook of deploy/ with a URL in place of its Service.
func register(sh *shell, route, edits string, args ...string) {
	id := harness.NewIdentity(sh, sh.TempDir())
	s := programs.Serve(sh, append(args, "--admission-addr=127.0.0.1:0", "--admission-tls-cert="+id.Cert, "--admission-tls-key="+id.Key)...)
	sh.set("URL", "https://"+s.Admission)
	sh.set("CA", base64.StdEncoding.EncodeToString(id.PEM))
	sh.run(`krmctl filter --kind MutatingWebhookConfiguration "$ROOT/deploy/webhook/webhook.yaml" |
		krmctl patch --custom "webhooks.0.clientConfig={'url': '$URL' + ` + route + `, 'caBundle': '$CA'}" ` + edits + ` | kubectl create -f -`)
}

func newAerospikeCluster(t *testing.T, crd string) *shell {
	sh := newCluster(t)
	register(sh, "self.service.path", "")
	sh.run(`kubectl create -f "` + crd + `"; cp "$ROOT/tests/e2e/testdata/cluster.yaml" .`)
	// Until the webhook is in force, this one passes or fails for another reason.
	sh.await(`(krmctl patch --reject spec.aerospikeConfig cluster.yaml | kubectl create --dry-run=server -f - 2>&1 || true) | grep 'denied the request'`)
	return sh
}

func TestTheAPIServerStoresAnAerospikeClusterDefaulted(t *testing.T) {
	sh := newAerospikeCluster(t, "$ROOT/tests/e2e/testdata/crd.yaml")
	const fields = ` | yq -o json -I 0 '[.metadata.labels, .spec] | sort_keys(..)'`
	sh.want(`kubectl create -f cluster.yaml >&2; kubectl get aerospikecluster db -o yaml`+fields, sh.run(`krmctl defaults cluster.yaml`+fields))
	sh.want(`kubectl patch aerospikecluster db --type merge -p '{"spec": {"size": 3, "maxUnavailable": null}}' \
		-o 'jsonpath={.spec.size} {.spec.maxUnavailable} {.spec.rackConfig.racks[0].effectiveAerospikeConfig.service.cluster-name}'`, "3 1 db")
	sh.refuses(`krmctl patch --update metadata.name=bad --upsert spec.aerospikeConfig.service.cluster-name=other cluster.yaml | kubectl create -f -`,
		"denied the request: AerospikeCluster default/bad: ")
	sh.want(`kubectl get aerospikeclusters -o name`, "aerospikecluster.asdb.aerospike.com/db")
}

func TestTheRealCRDTakesTheOperatorsSamplesDefaulted(t *testing.T) {
	needShared(t)
	sh := newAerospikeCluster(t, "$SHARED/public/aerospike/crd")
	sh.want(`kubectl create namespace aerospike >&2
		for sample in "$SHARED"/public/aerospike/*.yaml; do
			kubectl create -f "$sample" >&2
			kubectl label -f "$sample" updated=yes \
				-o 'jsonpath={.spec.maxUnavailable} {.spec.rackConfig.racks[0].effectiveAerospikeConfig.network.heartbeat.mode}{"\n"}'
			kubectl delete --wait=false -f "$sample" >&2
		done | uniq -c`, "16 1 mesh")
}

func TestTheAPIServerStoresWhatAdmitEdited(t *testing.T) {
	sh := newCluster(t)
	register(sh, "'/v1/admit'", `--merge 'webhooks.0.rules.0={apiGroups: [""], resources: [services]}'`, "--admission-pipeline=../../docs/examples/policy.yaml")
	sh.await(`kubectl create service clusterip web --tcp 80 --dry-run=server -o yaml | grep unassigned`)
	sh.want(`kubectl create service clusterip web --tcp 80 >&2; kubectl get service web -o 'jsonpath={.metadata.labels}'`, `{"app":"web","team":"unassigned"}`)
	sh.refuses(`kubectl create service nodeport open --tcp 80`, "Service default/open: spec.type")
}

func TestAnObjectThatAPolicyDeniesCanStillLoseItsFinalizers(t *testing.T) {
	sh := newCluster(t)
	sh.write("service.yaml", `apiVersion: v1
kind: Service
metadata:
  name: old
  finalizers: [example.org/patched, example.org/put, example.org/terse, example.org/last]
spec: {type: NodePort, ports: [port: 80]}
`)
	sh.run(`kubectl create -f service.yaml`)
	register(sh, "'/v1/admit'", `--merge 'webhooks.0.rules.0={apiGroups: [""], resources: [services]}'`, "--admission-pipeline=../../docs/examples/policy.yaml")
	sh.await(`kubectl create service clusterip web --tcp 80 --dry-run=server -o yaml | grep unassigned`)
	const removeFirst = `kubectl patch service old --type json -p '[{"op": "remove", "path": "/metadata/finalizers/0"}]'`
	const get, put = `kubectl get service old -o yaml | krmctl patch --reject metadata.finalizers.0 `, ` | kubectl replace -f -`
	sh.refuses(removeFirst, "Service default/old: spec.type")

	sh.run(`kubectl delete service old --wait=false`)
	sh.refuses(get+`--upsert metadata.labels.a=b`+put, "Service default/old: spec.type")
	sh.run(removeFirst)
	sh.run(get + put)
	sh.run(get + `--reject metadata.uid --reject metadata.creationTimestamp --reject metadata.deletionTimestamp --reject metadata.deletionGracePeriodSeconds` + put)
	sh.want(`kubectl get service old -o 'jsonpath={.metadata.finalizers}{.metadata.labels}'`, `["example.org/last"]`)
	sh.run(`kubectl patch service old --type merge -p '{"metadata": {"finalizers": null}}'`)
	sh.refuses(`kubectl get service old`, "NotFound")
}

func TestAnAerospikeClusterThatIsDeniedCanStillGo(t *testing.T) {
	sh := newCluster(t)
	sh.run(`kubectl create -f "$ROOT/tests/e2e/testdata/crd.yaml"
		krmctl patch --reject spec.aerospikeConfig --append metadata.finalizers=example.org/storage "$ROOT/tests/e2e/testdata/cluster.yaml" > cluster.yaml`)
	sh.await(`kubectl create -f cluster.yaml`)
	register(sh, "self.service.path", "")
	const release = `kubectl patch -f cluster.yaml --type merge -p '{"metadata": {"finalizers": null}}'`
	sh.await(`(` + release + ` --dry-run=server 2>&1 || true) | grep 'denied the request'`)
	sh.run(`kubectl delete -f cluster.yaml --wait=false; ` + release)
	sh.want(`kubectl get aerospikeclusters -o name`, "")
}

// admitEverything registers a pipeline of edits for all that is in a namespace, subresources too.
func admitEverything(sh *shell, edits string) {
	pipeline := sh.write("pipeline.yaml", "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n- patch:\n    edits:\n"+
		"    - setDefault: {path: metadata.labels.seen, value: 'yes'}\n"+edits)
	register(sh, "'/v1/admit'", `--merge 'webhooks.0.rules.0={apiGroups: ["*"], resources: ["*/*"], scope: Namespaced}' --upsert webhooks.0.timeoutSeconds=30`,
		"--admission-pipeline="+pipeline, "--memory-limit=1Gi")
	sh.await(`kubectl create configmap probe --dry-run=server -o yaml | grep seen`)
}

func TestObjectsThatAreOlderThanAPolicyCanStillBeUpdated(t *testing.T) {
	sh := newCluster(t)
	sh.write("old.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: old}, immutable: true}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: old}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: old}
spec:
  selector: {matchLabels: {app: old}}
  template: {metadata: {labels: {app: old}}, spec: {containers: [{name: old, image: a}]}}
`)
	sh.run(`kubectl create -f old.yaml; kubectl create job old --image a; kubectl run old --image a; kubectl create deployment old --image a
		kubectl create rolebinding old --role a --user a`)
	admitEverything(sh, `    - {selector: {kinds: [Pod, Job, Deployment]}, custom: {path: "..containers[*].image", expression: "'mirror/' + self"}}
    - {selector: {kinds: [Pod, Job]}, setDefault: {path: "..containers[*].workingDir", value: /work}}
    - {selector: {kinds: [Deployment, StatefulSet]}, upsert: {path: spec.selector.matchLabels.app, value: new}}
    - {selector: {kinds: [Deployment, StatefulSet]}, upsert: {path: spec.template.metadata.labels.app, value: new}}
    - {selector: {kind: StatefulSet}, upsert: {path: spec.podManagementPolicy, value: Parallel}}
    - {selector: {kind: ConfigMap}, upsert: {path: data.a, value: b}}
    - {selector: {kind: PersistentVolumeClaim}, upsert: {path: spec.resources.requests.storage, value: 2Gi}}
    - {selector: {kind: RoleBinding}, upsert: {path: roleRef.name, value: b}}
    - {selector: {kind: Scale}, enforce: {path: spec.replicas, value: 1}}
    - {selector: {namespace: default, namePattern: web-*}, upsert: {path: metadata.labels.tier, value: web}}
`)
	sh.want(`for kind in configmap pvc statefulset job pod deployment rolebinding; do
			kubectl patch $kind old -p '{"metadata": {"labels": {"a": "b"}}}' -o 'jsonpath={.metadata.labels.seen} '
		done`, "yes yes yes yes yes yes yes")
	sh.want(`kubectl set image pod/old old=b -o 'jsonpath={..image}{..workingDir}'`, "mirror/b")
	sh.want(`kubectl scale deployment old --replicas 3 >&2; kubectl get deployment old -o 'jsonpath={.spec.replicas}'`, "3")

	// An edit that is made at creation is made once, whether the object or its manifest is sent again.
	sh.want(`kubectl create deployment new --image a >&2; kubectl label deployment new a=b >&2; kubectl get deployment new -o 'jsonpath={..image}'`, "mirror/a")
	sh.want(`kubectl create job new --image a --dry-run=client -o yaml > job.yaml; kubectl apply -f job.yaml >&2
		kubectl apply -f job.yaml -o 'jsonpath={..image} {..workingDir}'`, "mirror/a /work")
	sh.want(`echo '{"apiVersion": "v1", "kind": "Secret", "metadata": {"generateName": "web-"}}' |
		kubectl create -f - -o 'jsonpath={.metadata.labels.tier}'`, "web")
}

func TestTheWebhookTakesTheDensestObjectThatTheAPIServerDoes(t *testing.T) {
	sh := newCluster(t)
	sh.run(`kubectl create -f "$ROOT/tests/e2e/testdata/crd.yaml"`)
	admitEverything(sh, "    - {selector: {kind: AerospikeCluster}, custom: {path: spec.size, expression: 'self > 1 ? self : 2'}}\n")
	const route = `--raw /apis/asdb.aerospike.com/v1/namespaces/default/aerospikeclusters`
	dense := func(bytes int) {
		sh.write("dense.json", `{"apiVersion":"asdb.aerospike.com/v1","kind":"AerospikeCluster","metadata":{"name":"dense"},`+
			`"spec":{"size":1,"zeros":[0`+strings.Repeat(",0", (bytes-200)/2)+`]}}`)
	}
	dense(1_500_000)
	sh.await(`kubectl get aerospikeclusters`)
	sh.want(`kubectl create `+route+` -f dense.json | jq .spec.size`, "2")
	sh.want(`kubectl patch aerospikecluster dense --type merge -p '{"spec": {"size": 0}}' -o 'jsonpath={.spec.size}'`, "2")
	// etcd would refuse the next one, but only after the webhook has seen it.
	dense(3 << 20)
	sh.want(`sed -i s/dense/other/ dense.json; kubectl create `+route+`?dryRun=All -f dense.json | jq .spec.size`, "2")
	dense(3<<20 + 200)
	sh.refuses(`kubectl create `+route+`?dryRun=All -f dense.json`, "limit is 3145728")
}

func TestTheComponentsOfDeployFollowItsNamespace(t *testing.T) {
	sh := newShell(t)
	sh.want(`cp -R "$ROOT/deploy" .
		krmctl patch --in-place --update namespace=tools --append components=webhook --append components=policy deploy/kustomization.yaml
		kustomize build deploy | grep -e '\.svc' -e inject-ca-from -e '- tools' | tr -d ' '`,
		"-krmd-webhook.tools.svc\n"+strings.Repeat("cert-manager.io/inject-ca-from:tools/krmd-webhook\n", 2)+"-tools")
}

func TestDeployPassesTheRestrictedPodSecurityLevel(t *testing.T) {
	sh := newCluster(t)
	sh.run(`kubectl create namespace krmd
		kubectl label namespace krmd pod-security.kubernetes.io/{enforce,warn}=restricted
		cp -R "$ROOT/deploy" .
		kustomize build deploy > base.yaml
		krmctl patch --in-place --append components=webhook --append components=policy deploy/kustomization.yaml
		kustomize build deploy | krmctl filter --delete --api-version cert-manager.io/v1 > webhook.yaml`)
	const apply = `kubectl apply --warnings-as-errors --validate=strict -o name -f `
	const pod = `yq 'select(.kind == "Deployment").spec.template * {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "namespace": "krmd"}} | select(.spec)' webhook.yaml`
	sh.want(apply+`base.yaml | wc -l`, "6")
	sh.want(apply+`webhook.yaml | wc -l`, "10")
	sh.refuses(pod+` | krmctl patch --reject spec.securityContext | `+apply+`-`, "violates PodSecurity")
	sh.want(pod+` | `+apply+`-`, "pod/p")

	// No kubelet runs it, but krmd must know each variable that it would be given.
	sh.want(pod+` | yq '.spec.containers[0].env[].name' | tr A-Z_ a-z- | sed s/^krmd-/--/ |
		while read -r flag; do krmd --help | grep -c -e "^ *$flag "; done | uniq`, "1")
}
