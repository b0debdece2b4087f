//go:build e2e

package e2e_test

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

// concurrentRequests is how many verdicts are asked for at once.
const concurrentRequests = 8

// apiServer gives the verdicts of a real kube-apiserver, which judges a resource by nothing but itself.
type apiServer struct {
	*shell
	url    string
	client *http.Client
	// collections is by apiVersion, and holds those that were asked for.
	collections map[string][]collection
}

// collection is where the server takes the resources of a kind.
type collection struct {
	Name, Kind string
	Namespaced bool
}

func newAPIServer(t *testing.T) *apiServer {
	sh := newCluster(t, "--allow-privileged", "--enable-priority-and-fairness=false",
		"--disable-admission-plugins NamespaceLifecycle,Priority,RuntimeClass,PodSecurity,LimitRanger,ResourceQuota")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(sh.run(`cat "$CERT"`)))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: concurrentRequests}
	t.Cleanup(transport.CloseIdleConnections)
	return &apiServer{sh, sh.run(`printf https://127.0.0.1:$API`), &http.Client{Transport: transport}, map[string][]collection{}}
}

// define creates the CustomResourceDefinitions among what a script prints.
func (s *apiServer) define(script string) {
	s.run(script + ` | yq 'select(.kind == "CustomResourceDefinition")' | kubectl create -f -
		kubectl wait --for condition=Established --timeout 2m customresourcedefinitions --all`)
	clear(s.collections)
}

func (s *apiServer) request(method, route string, body []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+route, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer test")
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

// routeOf returns where to create a resource, or "" if the server does not serve its kind.
func (s *apiServer) routeOf(apiVersion, kind, namespace string) string {
	root := path.Join("/api", apiVersion)
	if strings.Contains(apiVersion, "/") {
		root = path.Join("/apis", apiVersion)
	}
	if _, isAsked := s.collections[apiVersion]; !isAsked {
		status, reply, err := s.request(http.MethodGet, root, nil)
		harness.Check(s, err)
		var list struct{ Resources []collection }
		if status != http.StatusNotFound {
			harness.Check(s, json.Unmarshal(reply, &list))
		}
		s.collections[apiVersion] = list.Resources
	}
	for _, c := range s.collections[apiVersion] {
		switch isSubresource := strings.Contains(c.Name, "/"); {
		case c.Kind != kind, isSubresource:
		case c.Namespaced:
			return path.Join(root, "namespaces", url.PathEscape(cmp.Or(namespace, "default")), c.Name)
		default:
			return path.Join(root, c.Name)
		}
	}
	return ""
}

// refusalOf returns why the server would not create a resource, or "" if it would. It is safe for concurrent use.
func (s *apiServer) refusalOf(route string, resource []byte) (string, error) {
	status, reply, err := s.request(http.MethodPost, route+"?dryRun=All&fieldValidation=Strict", resource)
	switch {
	case err != nil:
		return "", err
	case status == http.StatusCreated, status == http.StatusConflict:
		// The server looks for a resource of the same name only once it has found this one valid.
		return "", nil
	case status == http.StatusBadRequest, status == http.StatusUnprocessableEntity, status == http.StatusInternalServerError:
		var refusal struct{ Message string }
		err := json.Unmarshal(reply, &refusal)
		return cmp.Or(refusal.Message, http.StatusText(status)), err
	}
	return "", fmt.Errorf("%s gave no verdict, but %d: %s", route, status, reply)
}
