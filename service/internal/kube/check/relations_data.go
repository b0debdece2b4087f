package check

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
)

// annotationsFit is for the annotations of a resource or a template.
func annotationsFit(w *walk, annotations *place) {
	const mostKiB = 256
	size := 0
	for entry := range annotations.entries() {
		if !entry.standsIn() {
			size += len(entry.key) + len(entry.text())
		}
	}
	if size > mostKiB<<10 {
		w.reportf(annotations, "must have at most %d KiB in all", mostKiB)
	}
}

// dataOf returns the entries of a ConfigMap or a Secret. One of stringData replaces that of data with its key.
func dataOf(root *place) map[string]*place {
	entries := byKey(root.field("data"))
	maps.Copy(entries, byKey(root.field("binaryData")))
	maps.Copy(entries, byKey(root.field("stringData")))
	return entries
}

// contentOf returns what the server stores for an entry of a ConfigMap or a Secret.
func (w *walk) contentOf(entry *place) (_ string, isKnown bool) {
	isEncoded := entry.parent.key == "binaryData" || entry.parent.key == "data" && w.subject.ID.Kind == "Secret"
	if !isEncoded {
		return entry.text(), w.knows(entry)
	}
	decoded, err := base64.StdEncoding.DecodeString(entry.text())
	return string(decoded), err == nil && w.knows(entry)
}

// dataFits is for a ConfigMap or a Secret.
func dataFits(w *walk, root *place) {
	const most = 1 << 20
	size := 0
	for _, entry := range dataOf(root) {
		if content, isKnown := w.contentOf(entry); isKnown {
			size += len(content)
		}
	}
	if size > most {
		w.reportf(root, "must have at most 1 MiB of data")
	}
}

// configKeysDiffer is for a ConfigMap.
func configKeysDiffer(w *walk, root *place) {
	binary := byKey(root.field("binaryData"))
	for entry := range root.field("data").entries() {
		if binary[entry.key] != nil && !standsIn(entry.key) {
			w.reportf(entry, "is in binaryData too")
		}
	}
}

// secretSuitsType checks that a Secret has what its type calls for.
func secretSuitsType(w *walk, secret *place) {
	kind := secret.field("type")
	if !w.knows(kind, secret.field("data"), secret.field("stringData")) {
		return
	}
	entries := dataOf(secret)
	if hasPlaceholderKey(entries) {
		return
	}
	// needsOneOf returns the first of some entries that the Secret has.
	needsOneOf := func(keys ...string) *place {
		for _, key := range keys {
			if entries[key] != nil {
				return entries[key]
			}
		}
		w.report(fault.MissingField, kind, "calls for the key "+listOf(keys, "or")+" in data or stringData")
		return nil
	}
	switch kind.text() {
	case "kubernetes.io/tls":
		needsOneOf("tls.crt")
		needsOneOf("tls.key")
	case "kubernetes.io/basic-auth":
		needsOneOf("username", "password")
	case "kubernetes.io/ssh-auth":
		if key := needsOneOf("ssh-privatekey"); key != nil && !key.isSet() {
			w.report(fault.MissingField, key, "is empty")
		}
	case "kubernetes.io/dockercfg":
		w.checkJSONObject(needsOneOf(".dockercfg"))
	case "kubernetes.io/dockerconfigjson":
		w.checkJSONObject(needsOneOf(".dockerconfigjson"))
	case "kubernetes.io/service-account-token":
		if account := secret.field("metadata", "annotations", "kubernetes.io/service-account.name"); !account.isSet() && w.knows(account.parent) {
			w.report(fault.MissingField, account, "is missing")
		}
	}
}

// checkJSONObject is for an entry of a Secret, which may be nil.
func (w *walk) checkJSONObject(entry *place) {
	if entry == nil {
		return
	}
	content, isKnown := w.contentOf(entry)
	content = strings.TrimSpace(content)
	isObject := content == "null" || strings.HasPrefix(content, "{") && json.Valid([]byte(content))
	if isKnown && !isObject {
		w.reportf(entry, "must hold a JSON object")
	}
}
