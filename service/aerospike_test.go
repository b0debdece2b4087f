package service_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

const aerospikeHead = "apiVersion: asdb.aerospike.com/v1\nkind: AerospikeCluster\n"

// aerospikeRich reaches every rule.
const aerospikeRich = aerospikeHead + `metadata:
  name: db # the cluster
  namespace: shop
spec:
  # Retired members.
  rosterNodeBlockList: ["00a1b", '012'] # gone
  operatorClientCert: {tlsClientName: operator}
  aerospikeNetworkPolicy:
    access: "" # filled in
    customAccessNetworkNames:
      - " blue " # ours
      - other/red
  podSpec:
    hostNetwork: true
    nodeSelector: {disk: ssd}
  storage:
    blockVolumePolicy: {cascadeDelete: true}
    volumes:
      # The data.
      - name: data
        source: {persistentVolume: {volumeMode: Block, size: 1024Mi}}

  rackConfig:
    namespaces: [cart]
    racks:
      - id: 1 # east
      # The odd one.
      - id: 2
        podSpec: {tolerations: [{key: spot}]}
        storage:
          volumes:
            - name: work # scratch
              initMethod: deleteFiles
        aerospikeConfig:
          namespaces:
            - name: cart
              storage-engine: {files: [/a]}
  aerospikeConfig:
    security:
      ldap:
        query: 'uid=${un}' # by name
        password: hunter2
    logging:
      - name: /var/log/db # a file
    network:
      service:
        port: 3000 # plain
        tls-name: db
        tls-port: 4333
        tls-authenticate-client: [app]
      heartbeat: {port: 3002}
      fabric: {port: 3001}
    namespaces:
      - name: cart # in use
        limit: 9007199254740993
        storage-engine: {type: device, devices: [/dev/a]}
`

// aerospikeCluster is the least that passes. config is line 7, and spec line 8.
func aerospikeCluster(config, spec string) string {
	return aerospikeHead + `metadata: {name: db, namespace: shop}
spec:
  aerospikeConfig:
    <<: {namespaces: [{name: cart}], network: {service: {port: 3000}, heartbeat: {mode: mesh}, fabric: {}}}
    ` + config + "\n  " + spec + "\n"
}

func aerospikeRack(rack string) string {
	return "rackConfig: {namespaces: [cart], racks: [{id: 7, " + rack + "}]}"
}

func aerospikeService(service string) string {
	return "network: {service: {" + service + "}, heartbeat: {}, fabric: null}"
}

func aerospikeApply(tb testing.TB, limits service.Limits, text string) (*krmdv1.ApplyDefaultsResponse, error) {
	list := &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: text}}
	request := &krmdv1.ApplyDefaultsRequest{ResourceList: list, Profile: "aerospike", Allow: []string{"ALIASES_DETACHED"}}
	return service.New(limits).ApplyDefaults(tb.Context(), request)
}

// aerospikeDefaulted applies the defaults, and checks that the text was edited in place and that a second pass leaves it.
func aerospikeDefaulted(t *testing.T, text string) (string, error) {
	t.Helper()
	first, err := aerospikeApply(t, service.Limits{}, text)
	if err != nil {
		return "", err
	}
	if isWrittenAfresh(first.GetFindings()) {
		t.Errorf("the layout was lost:\n%s", text)
	}
	result := first.GetResourceList().GetYaml()
	second, err := aerospikeApply(t, service.Limits{}, result)
	if err != nil || second.GetResourceList().GetYaml() != result || second.GetOutcomes()[0].GetChanged() != 0 {
		t.Errorf("a second pass over\n%s\ngave %v\n%s", result, err, second.GetResourceList().GetYaml())
	}
	return result, nil
}

// aerospikeHolds reports whether the data at a path is want, which is "-" for nothing.
func aerospikeHolds(t *testing.T, text, path, want string) bool {
	t.Helper()
	resource := yaml.MustParse(text)
	if err := resource.DeAnchor(); err != nil {
		t.Fatal(err)
	}
	path = strings.NewReplacer("RACK", "spec.rackConfig.racks.0", "CONFIG", "spec.aerospikeConfig").Replace(path)
	found, err := resource.Pipe(yaml.Lookup(strings.Split(path, ".")...))
	if found == nil || want == "-" {
		return err == nil && found == nil && want == "-"
	}
	var got, wanted any
	return errors.Join(found.YNode().Decode(&got), yaml.Unmarshal([]byte(want), &wanted)) == nil && reflect.DeepEqual(got, wanted)
}

func TestAerospikeRules(t *testing.T) {
	const effective = "RACK.effectiveAerospikeConfig."
	merge := func(global, own string) string {
		return aerospikeCluster("x: "+global, aerospikeRack("aerospikeConfig: {x: "+own+"}"))
	}
	for _, c := range [][3]string{
		{aerospikeRich, "spec.rosterNodeBlockList", `[A1B, "12"]`},
		{aerospikeRich, "spec.aerospikeNetworkPolicy.customAccessNetworkNames", "[shop/blue, other/red]"},
		{aerospikeRich, "spec.podSpec.effectiveDNSPolicy", "ClusterFirstWithHostNet"},
		{aerospikeRich, "CONFIG.network.service.tls-authenticate-client", "[app, operator]"},
		{aerospikeRich, "CONFIG.logging", "[{name: /var/log/db}, {name: console, any: info}]"},
		{aerospikeRich, "CONFIG.namespaces.0.rack-id", "-"},
		{aerospikeRich, "RACK.effectivePodSpec", "{nodeSelector: {disk: ssd}}"},
		{aerospikeRich, "RACK.effectiveStorage.volumes.0.effectiveCascadeDelete", "true"},
		{aerospikeRich, "spec.rackConfig.racks.1.effectivePodSpec", "{tolerations: [{key: spot}]}"},
		{aerospikeRich, "spec.rackConfig.racks.1.storage", "volumes: [{name: work, initMethod: deleteFiles, effectiveInitMethod: deleteFiles, effectiveWipeMethod: deleteFiles}]"},
		{aerospikeRich, "spec.rackConfig.racks.1.effectiveAerospikeConfig.namespaces", "[{name: cart, limit: 9007199254740993, storage-engine: {files: [/a]}, rack-id: 2}]"},

		{aerospikeCluster("", "disablePDB: true"), "spec.maxUnavailable", "-"},
		{aerospikeCluster("", "maxUnavailable: null"), "spec.maxUnavailable", "1"},
		{aerospikeCluster("", "maxUnavailable: 10%"), "spec.maxUnavailable", "10%"},
		{aerospikeCluster("", "rackConfig: {namespaces: [cart], racks: [{zone: ''}]}"), effective + "namespaces.0.rack-id", "0"},
		{aerospikeCluster("", "podSpec: {dnsPolicy: '', effectiveDNSPolicy: Default}"), "spec.podSpec", "{dnsPolicy: '', securityContext: {fsGroup: 0}}"},
		{aerospikeCluster("", "validationPolicy: {skipWorkDirValidate: true}"), "spec.validationPolicy", "{skipWorkDirValidate: true, skipXdrDlogFileValidate: false}"},
		{aerospikeCluster("", "storage: {volumes: [{wipeMethod: '', effectiveWipeMethod: dd, effectiveCascadeDelete: false}]}"), "spec.storage.volumes.0",
			"{wipeMethod: '', effectiveCascadeDelete: false, effectiveInitMethod: none}"},
		{aerospikeCluster("", "storage: {volumes: [{source: {persistentVolume: {}}, effectiveInitMethod: stale}]}"), "spec.storage.volumes.0",
			"{source: {persistentVolume: {}}, effectiveInitMethod: stale}"},
		{aerospikeCluster("", aerospikeRack("effectivePodSpec: {affinity: {}}")), "RACK.effectivePodSpec", "-"},
		{aerospikeCluster("", aerospikeRack("effectivePodSpec: {}")), "RACK.effectivePodSpec", "{}"},
		{aerospikeCluster("", aerospikeRack("effectiveAerospikeConfig: {stale: 1}")), effective + "stale", "-"},
		{aerospikeCluster("", aerospikeRack("aerospikeConfig: {namespaces: [{name: cart, rack-id: 0}]}")), effective + "namespaces.0.rack-id", "7"},
		{aerospikeCluster("namespaces: [{name: 5, rack-id: 3}]", ""), "CONFIG.namespaces.0.rack-id", "3"},
		{aerospikeCluster(aerospikeService("tls-name: '', tls-port: 1.5, access-port: 1, tls-access-port: 1"), ""), "CONFIG.network.service",
			"{tls-name: '', tls-port: 1.5, tls-authenticate-client: any}"},
		{aerospikeCluster(aerospikeService("port: 3000.0, tls-port: x"), ""), "CONFIG.network.service.access-port", "3000"},
		{aerospikeCluster("logging: [{name: console}, 5]", ""), "CONFIG.logging", "[{name: console}, 5]"},
		{aerospikeCluster("security: {ldap: {'${dn}': [], a: ['${un}${un}']}, b: '${un}'}", ""), "CONFIG.security",
			"{ldap: {'$${_DNE}{dn}': [], a: ['$${_DNE}{un}$${_DNE}{un}']}, b: '${un}'}"},
		{aerospikeCluster("security: {ldap: {'${un}': global}}", aerospikeRack("aerospikeConfig: {security: {ldap: {'${un}': rack}}}")),
			effective + "security.ldap", "{'$${_DNE}{un}': rack}"},

		// What an anchor's other users see stays as it was.
		{aerospikeCluster("", "storage: &s {volumes: [{name: a}]}\n  "+aerospikeRack("storage: *s")), "RACK.storage.cleanupThreads", "-"},
		{aerospikeCluster("service: &s {a: 1}\n    xdr: *s", ""), "CONFIG.xdr", "{a: 1}"},

		{merge("{a: 1, b: 2}", "{b: null, c: 3}"), effective + "x", "{a: 1, b: null, c: 3}"},
		{merge("{a: 1}", "[1]"), effective + "x", "[1]"},
		{merge("[a, 1]", "[]"), effective + "x", "[]"},
		{merge("[{name: a}]", "[]"), effective + "x", "[{name: a}]"},
		{merge("[{name: 1, p: 1}]", "[{name: b}, {name: 1.0, q: 2}, {name: 1, r: 3}, {name: b}]"), effective + "x", "[{name: 1.0, p: 1, q: 2}, {name: b}, {name: b}]"},
		{merge("[{name: a}]", "[{name: a}, {p: 1}]"), effective + "x", "[{name: a}, {p: 1}]"},
		{merge("{storage-engine: {type: device, devices: [a]}}", "{storage-engine: {type: memory}}"), effective + "x", "{storage-engine: {type: memory, devices: [a]}}"},
	} {
		if result, err := aerospikeDefaulted(t, c[0]); err != nil || !aerospikeHolds(t, result, c[1], c[2]) {
			t.Errorf("%s is not %s: %v\n%s", c[1], c[2], err, result)
		}
	}
}

func TestAerospikeDenials(t *testing.T) {
	const global, rack = "line 7: AerospikeCluster shop/db: spec.aerospikeConfig.", "line 8: AerospikeCluster shop/db: rack 7: aerospikeConfig."
	const typed = "line 8: AerospikeCluster shop/db: "
	own := func(global, own string) string {
		return aerospikeCluster(global, aerospikeRack("aerospikeConfig: {"+own+"}"))
	}
	for _, c := range [][2]string{
		{aerospikeCluster("", "rackConfig: {racks: [{id: 1}, {}]}"), typed + "rack 0: id cannot stand beside other racks"},
		{aerospikeCluster("", "rackConfig: {racks: [{id: 0, podSpec: {}}]}"), typed + "rack 0: podSpec cannot be set"},
		{aerospikeCluster("", "rackConfig: {racks: [{id: hunter2}]}"), typed + "spec.rackConfig.racks[0].id is a string; it must be a number"},
		{aerospikeCluster("", "rosterNodeBlockList: [12]"), typed + "spec.rosterNodeBlockList has a number as element 0"},
		{aerospikeCluster("", aerospikeRack("storage: {volumes: [{cascadeDelete: hunter2}]}")), typed + "rack 7: storage.volumes[0].cascadeDelete is a string"},
		{aerospikeCluster("namespaces: []", ""), global + "namespaces is empty"},
		{aerospikeCluster("namespaces: [null]", ""), global + "namespaces[0] is null; it must be a mapping"},
		{aerospikeCluster("service: null", ""), global + "service is null; it must be a mapping"},
		{aerospikeCluster("service: {cluster-name: hunter2}", ""), global + "service.cluster-name is set by the operator: remove it, or make it the resource's name"},
		{aerospikeCluster("network: {service: {}, heartbeat: {}}", ""), global + "network.fabric is missing"},
		{aerospikeCluster(aerospikeService("port: '3000'"), ""), global + "network.service.port is a string; it must be a number"},
		{aerospikeCluster(aerospikeService("port: 3000.5"), ""), global + "network.service.port must be a whole number"},
		{aerospikeCluster(aerospikeService("port: .inf"), ""), global + "network.service.port must be a whole number"},
		{aerospikeCluster(aerospikeService("port: 1, access-addresses: null"), ""), global + "network.service.access-addresses is set by the operator"},
		{aerospikeCluster(aerospikeService("tls-name: null"), ""), global + "network.service.tls-name is null; it must be a string"},
		{aerospikeCluster("logging: [hunter2]", ""), global + "logging has a string as element 0"},
		{aerospikeCluster("security:", ""), global + "security is null; it must be a mapping"},
		{own("", "network: {heartbeat: {mode: hunter2}}"), rack + "network.heartbeat.mode is set by the operator: remove it, or make it mesh"},
		{own("", "network: {service: {port: 4000}}"), rack + "network.service.access-port is set by the operator: remove it, or make it equal to port"},
		{own("", "namespaces: [{name: cart, rack-id: 8}]"), rack + "namespaces[0].rack-id is set by the operator: remove it, or make it the rack's id"},
		{own("x: {b: null, a: null}", "x: {b: null, a: null}"), rack + "x.a is null both here and in spec.aerospikeConfig"},
		{own("x: [hunter2]", "x: [{name: a}]"), rack + "x is merged with the list in spec.aerospikeConfig by name"},
		{own("x: [{name: a}]", "x: [{p: 1}, {name: a}]"), rack + "x is merged with the list"},
		{own("x: [{name: a}]", "x: [{name: a}, hunter2]"), rack + "x is merged with the list"},
		{own("x: [{name: [a]}]", "x: [{name: [b]}]"), rack + "x is merged by name, so a name cannot be a list or a mapping"},
	} {
		_, err := aerospikeApply(t, service.Limits{}, c[0])
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, "DENIED "+c[1]) {
			t.Errorf("got  %s\nwant DENIED %s", got, c[1])
		}
	}
	_, err := aerospikeApply(t, service.Limits{}, own("", "logging: 5"))
	if e, _ := errors.AsType[*apierror.Error](err); e == nil || e.Path != "spec.rackConfig.racks[0].aerospikeConfig.logging" {
		t.Errorf("the path of a rack's denial is not whole: %#v", err)
	}
}

func TestAerospikeWarnsOfWhatLaterPassesCannotRepair(t *testing.T) {
	response, err := aerospikeApply(t, service.Limits{}, strings.NewReplacer("name: db", "generateName: db-", "namespace: shop", "uid: a").Replace(aerospikeRich))
	if got := response.GetWarnings(); err != nil || len(got) != 2 || !strings.Contains(got[0], "no name,") || !strings.Contains(got[1], "no namespace,") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAerospikeKeepsWhatItDoesNotDefault(t *testing.T) {
	const before = "# A header.\n\napiVersion:   v1\nkind: ConfigMap\ndata: {a: 'on',   b: 0755}  # odd\n---\n"
	after := "---\n" + strings.Replace(aerospikeRich, "/v1", "/v1beta1", 1)
	for _, eol := range []string{"\n", "\r\n"} {
		ended := strings.NewReplacer("\n", eol).Replace
		result, err := aerospikeDefaulted(t, ended(before+aerospikeRich+after))
		cluster, hasBefore := strings.CutPrefix(result, ended(before))
		cluster, hasAfter := strings.CutSuffix(cluster, ended(after))
		if err != nil || !hasBefore || !hasAfter || strings.Count(cluster, "\n") != strings.Count(cluster, eol) {
			t.Fatalf("other resources or line ends changed: %v\n%s", err, result)
		}
		// Each line of the input comes back in order, as it was or as the rules edit it.
		rest := cluster
		for line := range strings.Lines(ended(strings.NewReplacer(
			`["00a1b", '012']`, `["A1B", '12']`, `access: ""`, `access: "hostInternal"`, `" blue "`, `"shop/blue"`,
			"${un}", "$${_DNE}{un}", "[app]", "[app, operator]", "{port: 3002}", "{port: 3002, mode: mesh}",
			"{cascadeDelete: true}", "{cascadeDelete: true, effectiveInitMethod: none, effectiveWipeMethod: dd, effectiveCascadeDelete: true}",
		).Replace(aerospikeRich))) {
			var found bool
			_, rest, found = strings.Cut(rest, line)
			if !found {
				t.Fatalf("%q is gone from\n%s", line, cluster)
			}
		}
		if got, want := strings.Count(cluster, "#"), strings.Count(aerospikeRich, "#"); got != want {
			t.Errorf("%d comments became %d", want, got)
		}
	}
}

func TestAerospikeTakesAnyShape(t *testing.T) {
	for _, mutated := range toscaMutations(t, aerospikeRich) {
		if !strings.HasPrefix(mutated, aerospikeHead) {
			continue
		}
		if _, err := aerospikeDefaulted(t, mutated); err != nil {
			got := toscaRefusal(t, err)
			denied := strings.HasPrefix(got, "DENIED line ") && strings.Contains(got, "AerospikeCluster")
			if !denied && !strings.HasPrefix(got, "INVALID_DOCUMENT line 3: metadata is") {
				t.Errorf("%s\n%s", got, mutated)
			}
		}
	}
}

func aerospikeRacks(count int) string {
	return strings.Replace(aerospikeRich, "    racks:\n", "    racks:\n"+toscaRepeat(count-2, "      - {id: 10$N, aerospikeConfig: {service: {threads: $N}}}\n"), 1)
}

func TestAerospikeResultLimit(t *testing.T) {
	text := aerospikeRacks(20)
	result, err := aerospikeDefaulted(t, text)
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{text, result} {
		if _, err := aerospikeApply(t, service.Limits{ResultBytes: len(result)}, input); err != nil {
			t.Errorf("a result that just fits: %v", err)
		}
	}
	// The last three are small, but for what their aliases stand for.
	big, aliases := "big: &big "+strings.Repeat("a${un}", 1000), "["+strings.Repeat("*big, ", 1000)+"]"
	for _, input := range []string{
		text, aerospikeRacks(2000),
		aerospikeCluster(big+"\n    security: {ldap: "+aliases+"}", ""),
		aerospikeCluster(big, "rosterNodeBlockList: "+aliases),
		aerospikeCluster(big, "rackConfig: {namespaces: "+aliases+"}"),
	} {
		_, err := aerospikeApply(t, service.Limits{ResultBytes: len(result) - 1}, input)
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, "LIMIT_EXCEEDED") || !strings.Contains(got, "max-result-bytes") {
			t.Error(got)
		}
	}
}

func BenchmarkApplyDefaults(b *testing.B) {
	for _, racks := range []int{10, 100} {
		b.Run(fmt.Sprint(racks), func(b *testing.B) {
			svc, list := service.New(service.Limits{}), &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: aerospikeRacks(racks)}}
			b.ReportAllocs()
			for b.Loop() {
				response, err := svc.ApplyDefaults(b.Context(), &krmdv1.ApplyDefaultsRequest{ResourceList: list, Profile: "aerospike"})
				if err != nil || strings.Count(response.GetResourceList().GetYaml(), "rack-id") != racks {
					b.Fatal("not every rack was defaulted: ", err)
				}
			}
		})
	}
}
