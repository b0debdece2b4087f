package service_test

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// unseal decrypts one value by the format's description, with none of the code that wrote it.
func unseal(t *testing.T, dataKey []byte, value, context string) string {
	t.Helper()
	var parts [][]byte
	for _, encoded := range regexp.MustCompile(`data:(.*),iv:(.*),tag:(.*),`).FindStringSubmatch(value)[1:] {
		parts = append(parts, orFail(base64.StdEncoding.DecodeString(encoded))(t))
	}
	aead := orFail(cipher.NewGCMWithNonceSize(orFail(aes.NewCipher(dataKey))(t), 32))(t)
	return string(orFail(aead.Open(nil, parts[1], slices.Concat(parts[0], parts[2]), []byte(context)))(t))
}

func orFail[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestEachRecipientCanDecryptValuesAndComments(t *testing.T) {
	identities := []*age.X25519Identity{orFail(age.GenerateX25519Identity())(t), orFail(age.GenerateX25519Identity())(t)}
	request := &krmdv1.RunRequest{
		ResourceList: client.YAML("apiVersion: v1\nkind: Secret\nstringData:\n  pin: \"0042\" # was 0041\n"),
		Steps:        []*krmdv1.Step{client.Encrypt(nil, identities[0].Recipient().String(), identities[1].Recipient().String())},
	}
	encrypt := func() string {
		return client.Text(orFail(service.New(service.Limits{}).Run(context.Background(), request))(t).GetResourceList())
	}
	text := encrypt()
	var secret struct {
		StringData map[string]string `yaml:"stringData"`
		Sops       struct{ Age []struct{ Enc string } }
	}
	if err := yaml.Unmarshal([]byte(text), &secret); err != nil {
		t.Fatal(err)
	}
	for i, identity := range identities {
		wrapped := armor.NewReader(strings.NewReader(secret.Sops.Age[i].Enc))
		dataKey := orFail(io.ReadAll(orFail(age.Decrypt(wrapped, identity))(t)))(t)
		value := unseal(t, dataKey, secret.StringData["pin"], "stringData:pin:")
		comment := unseal(t, dataKey, regexp.MustCompile(`#ENC.*`).FindString(text), "stringData:")
		if value != "0042" || comment != " was 0041" {
			t.Errorf("recipient %d reads %q and %q", i, value, comment)
		}
	}
	if strings.Contains(encrypt(), secret.StringData["pin"]) {
		t.Error("a second call gave the same ciphertext")
	}
}

var (
	freshCiphertext = regexp.MustCompile(`ENC\[AES256_GCM,data:[^,]*,iv:[^,]{44},tag:[^,]{24},type:(\w+)\]`)
	freshBlock      = regexp.MustCompile(`(?s)sops:\s+age:\s+- recipient: age1\w{58}\s.*?version: "?3\.9\.0"?`)
)

// withoutRandomness shortens what encryption has written, so that a case can spell it out.
func withoutRandomness(text string) string {
	return freshCiphertext.ReplaceAllString(freshBlock.ReplaceAllString(text, "sops: NEW"), "NEW[$1]")
}
