package service_test

import (
	"strings"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func applyProfile(t *testing.T, profile, text string) (string, error) {
	list := &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: text}}
	response, err := service.New(service.Limits{}).ApplyDefaults(t.Context(), &krmdv1.ApplyDefaultsRequest{ResourceList: list, Profile: profile, Strict: true})
	return response.GetResourceList().GetYaml(), err
}

func TestAerospike4SharesTheOtherRules(t *testing.T) {
	released, err := applyProfile(t, "aerospike", aerospikeRich)
	want := strings.Replace(released, "    skipXdrDlogFileValidate: false\n", "", 1)
	if err != nil || want == released {
		t.Fatalf("got %v\n%s", err, released)
	}
	for input, want := range map[string]string{aerospikeRich: want, want: want, released: released} {
		if got, err := applyProfile(t, "aerospike-4", input); err != nil || got != want {
			t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
		}
	}
}

func TestAerospikeProfilesDiffer(t *testing.T) {
	for _, c := range []struct{ spec, path, released, four string }{
		{"disablePDB: true\n  maxUnavailable: 2 # two", "spec.maxUnavailable", "2", "-"},
		{"<<: {disablePDB: true, maxUnavailable: 10%}", "spec.maxUnavailable", "10%", "-"},
		{"disablePDB: false\n  maxUnavailable: 2", "spec.maxUnavailable", "2", "2"},
		{"", "spec.validationPolicy", "{skipWorkDirValidate: false, skipXdrDlogFileValidate: false}", "{skipWorkDirValidate: false}"},
		{"validationPolicy: {skipXdrDlogFileValidate: true}", "spec.validationPolicy.skipXdrDlogFileValidate", "true", "true"},
		{aerospikeRack("aerospikeConfig: {network: {admin: {port: 3003}}}"), "RACK.effectiveAerospikeConfig.network.admin", "{port: 3003}", "{port: 3003}"},
	} {
		for profile, want := range map[string]string{"aerospike": c.released, "aerospike-4": c.four} {
			result, err := applyProfile(t, profile, aerospikeCluster("", c.spec))
			if err != nil || !aerospikeHolds(t, result, c.path, want) {
				t.Errorf("%s: %s is not %s: %v\n%s", profile, c.path, want, err, result)
			}
		}
	}
}

func TestOnlyAerospike4Denies(t *testing.T) {
	for _, c := range [][3]string{
		{"network: {service: {}, heartbeat: {}, fabric: {}, admin: null}", "", "spec.aerospikeConfig.network.admin is null; it must be a mapping"},
		{"", aerospikeRack("aerospikeConfig: {network: {admin: hunter2}}"), "rack 7: aerospikeConfig.network.admin is a string; it must be a mapping"},
		{aerospikeService("port: 2147483648"), "", "network.service.port must fit in 32 bits"},
		{aerospikeService("tls-name: a, tls-port: -2147483649"), "", "network.service.tls-port must fit in 32 bits"},
	} {
		text := aerospikeCluster(c[0], c[1])
		if _, err := applyProfile(t, "aerospike", text); err != nil {
			t.Errorf("the released profile gave %v", err)
		}
		_, err := applyProfile(t, "aerospike-4", text)
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, "DENIED ") || !strings.HasSuffix(got, c[2]) {
			t.Errorf("got %s, want a denial that ends in %s", got, c[2])
		}
	}
}
