//go:build e2e

package e2e_test

import "testing"

func TestAClientGeneratedFromOpenAPIMakesCalls(t *testing.T) {
	sh := newShell(t)
	sh.set("URL", "http://"+programs.Serve(t, "--token-file="+sh.write("tokens", "right\n")).HTTP)
	sh.run(`cp "$ROOT"/tests/e2e/testdata/generated-client/* .; mkdir api
		curl -fsS -H 'Authorization: Bearer right' $URL/openapi.v3.json > openapi.json
		go tool oapi-codegen -generate types,client -package api -o api/client.go openapi.json
		go build -o client .`)
	sh.want(`./client $URL right`, `apiVersion: v1
kind: Pod # a comment
spec:
  activeDeadlineSeconds: 9007199254740993
changed: 1
reason: KEY_NOT_FOUND
apiVersion: v1
kind: Pod # a comment
spec:
  hostPID: true
warnings: 1`)
	sh.refuses(`./client $URL wrong`, "UNAUTHENTICATED")
}
