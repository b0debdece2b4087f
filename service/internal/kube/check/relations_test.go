package check

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// errorsOfBuiltIn returns the messages about a resource, of which an overlay may write the values under some keys.
func errorsOfBuiltIn(t *testing.T, rules *Rules, text string, isFragment bool, touched ...string) (messages []string) {
	t.Helper()
	b := unlimitedBudget()
	root, err := syntax.NewParser(b).ParseValue(text)
	if err != nil {
		t.Fatal(err)
	}
	findings, err := NewChecker(b, nil, &schema.Table{}, rules, schema.NewestRelease()).Check(Subject{
		ID:         krm.ID{APIVersion: tree.Text(tree.Get(root, "apiVersion")), Kind: tree.Text(tree.Get(root, "kind"))},
		Root:       root,
		IsFragment: isFragment,
		Column:     func(*yaml.Node) int { return 0 },
		Rewrites:   func(key string) (isTouched, isReplaced bool) { return slices.Contains(touched, key), false },
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range findings {
		if !finding.IsWarning {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}

func resourceText(apiVersion, kind, rest string) string {
	return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: a}, " + rest + "}"
}

func podText(container, rest string) string {
	return resourceText("v1", "Pod", "spec: {containers: [{name: a, image: a, "+container+"}], "+rest+"}")
}

func TestFieldsThatDisagreeAreAnErrorUnlessAnOverlayOrAPatchMayCompleteThem(t *testing.T) {
	const template = "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}"
	var rules Rules
	for _, c := range []struct {
		resource, want string
		// mendedBy is a key under which an overlay could make the resource valid.
		mendedBy string
	}{
		{
			resourceText("apps/v1", "Deployment", "spec: {selector: {matchLabels: {app: b}}, "+template+"}"),
			"spec.selector does not match the labels of the template", "labels",
		},
		{
			resourceText("apps/v1", "Deployment", "spec: {selector: {matchLabels: {}}, "+template+"}"),
			"spec.selector needs an entry in matchLabels or matchExpressions", "matchLabels",
		},
		{
			resourceText("apps/v1", "Deployment", "spec: {minReadySeconds: 600, selector: {matchLabels: {app: a}}, "+template+"}"),
			"spec.progressDeadlineSeconds must be more than minReadySeconds, and is 600 unless it is set", "minReadySeconds",
		},
		{
			resourceText("apps/v1", "DaemonSet", "spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}, selector: {matchLabels: {app: a}}, "+template+"}"),
			"spec.updateStrategy.rollingUpdate must have either maxSurge or maxUnavailable above 0, and not both; maxUnavailable is 1 unless it is set",
			"maxUnavailable",
		},
		{podText("volumeMounts: [{name: b, mountPath: /b}]", ""), "spec.containers[0].volumeMounts[0].name names no volume of the pod", "volumes"},
		{podText("volumeMounts: [{name: b, mountPath: /b}]", ""), "spec.containers[0].volumeMounts[0].name names no volume of the pod", "volumeMounts"},
		{podText("", "initContainers: [{name: a, image: a}]"), "spec.initContainers[0].name repeats the name of another container", "name"},
		{podText("resources: {requests: {cpu: 2}, limits: {cpu: 1500m}}", ""), "spec.containers[0].resources.requests.cpu must be at most its limit", "limits"},
		{
			podText("resources: {requests: {hugepages-2Mi: 2Mi, cpu: 1}}", ""),
			"spec.containers[0].resources.requests.hugepages-2Mi needs a limit of the same amount", "limits",
		},
		{
			podText("ports: [{containerPort: 80, hostPort: 81}]", "hostNetwork: true"),
			"spec.containers[0].ports[0].hostPort must be the same as containerPort in the host's network", "hostNetwork",
		},
		{
			podText("lifecycle: {preStop: {sleep: {seconds: 31}}}", ""),
			"spec.containers[0].lifecycle.preStop.sleep.seconds must be at most terminationGracePeriodSeconds, which is 30 unless it is set",
			"terminationGracePeriodSeconds",
		},
		{resourceText("v1", "Service", "spec: {ports: [{port: 80, nodePort: 30080}]}"), "spec.ports[0].nodePort must be left out here", "type"},
		{
			resourceText("v1", "Service", "spec: {ports: [{name: a, port: 80}, {name: b, port: 80, protocol: TCP}]}"),
			"spec.ports[1].port repeats that of an earlier port with the same protocol", "protocol",
		},
		{
			resourceText("v1", "Secret", "type: kubernetes.io/tls, data: {tls.crt: AA==}"),
			"type calls for the key tls.key in data or stringData", "stringData",
		},
		{resourceText("v1", "ConfigMap", "data: {a: b}, binaryData: {a: AA==}"), "data.a is in binaryData too", "a"},
		{resourceText("v1", "ConfigMap", "data: {a: "+strings.Repeat("b", 1<<20+1)+"}"), "the resource must have at most 1 MiB of data", "a"},
		{
			resourceText("autoscaling/v2", "HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: A, name: a}, minReplicas: 0, maxReplicas: 1}"),
			"spec.minReplicas may be 0 only with a metric of the type Object or External", "metrics",
		},
	} {
		t.Run(c.want, func(t *testing.T) {
			if got := errorsOfBuiltIn(t, &rules, c.resource, false); !slices.Equal(got, []string{c.want}) {
				t.Errorf("alone, it gives %q", got)
			}
			if got := errorsOfBuiltIn(t, &rules, c.resource, false, c.mendedBy); got != nil {
				t.Errorf("under an overlay that writes %s, it gives %q", c.mendedBy, got)
			}
			if got := errorsOfBuiltIn(t, &rules, c.resource, true); got != nil {
				t.Errorf("as a patch, it gives %q", got)
			}
		})
	}
}

func TestWhatSomeServerTakesIsNoError(t *testing.T) {
	var rules Rules
	for name, resource := range map[string]string{
		"a Service whose name begins with a digit": "{apiVersion: v1, kind: Service, metadata: {name: 1st}, spec: {clusterIP: None}}",
		"a LimitRange with no name":                "{apiVersion: v1, kind: LimitRange}",
		"a volume with no source":                  podText("", "volumes: [{name: a}]"),
		"a header with no value":                   podText("readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: A}]}}", ""),
		"amounts that are equal once rounded":      podText("resources: {requests: {cpu: 0.0009}, limits: {cpu: 0.0001}}", ""),
		"a placeholder that may be empty":          podText("env: [{name: A, value: '${A}', valueFrom: {fieldRef: {fieldPath: metadata.name}}}]", ""),
		"a placeholder for all the volumes":        podText("volumeMounts: [{name: b, mountPath: /b}]", "volumes: '${VOLUMES}'"),
		"a placeholder for a key of a Secret":      resourceText("v1", "Secret", "type: kubernetes.io/ssh-auth, stringData: {'${KEY}': a}"),
		"an affinity that the server drops":        resourceText("v1", "Service", "spec: {clusterIP: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}"),
		"a volume that a claim replaces": resourceText("apps/v1", "StatefulSet", `spec: {selector: {matchLabels: {app: a}},
			template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}], volumes: [{name: data, persistentVolumeClaim: {}}]}},
			volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}`),
	} {
		if got := errorsOfBuiltIn(t, &rules, resource, false); got != nil {
			t.Errorf("%s gives %q", name, got)
		}
	}
}
