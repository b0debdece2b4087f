package cli

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// randomParts matches what differs between two encryptions of one Secret: ciphertext, the wrapped key and the time.
var randomParts = regexp.MustCompile(`ENC\[AES256_GCM,[^\]]*\]|(?s:-----BEGIN AGE ENCRYPTED FILE-----.*?-----END)|lastmodified: .*`)

// preview does what --diff and --check ask for.
func (j *appJob) preview(ctx context.Context, repos *repositories, before snapshot,
	request *krmdv1.RenderAppRequest, response *krmdv1.RenderAppResponse,
) error {
	changes := j.changesOf(repos, before, response)
	if !j.diff {
		return j.report(ctx, changes)
	}
	secrets := textsOf(request.GetSecrets())
	var shown []change
	for _, c := range changes {
		holds := func(secret string) bool { return strings.Contains(c.text, secret) }
		switch {
		case j.substituted || slices.ContainsFunc(secrets, holds):
			// A mask knows a value by its place, and a substituted secret can stand anywhere.
			j.note("%s would change; it is not shown, since it may hold a secret as plain text", c.path)
		case !c.added && !j.canMask(ctx, c.source):
			j.note("%s would change; it is not shown, since it is not YAML or JSON now", c.path)
		default:
			shown = append(shown, c)
		}
	}
	if err := j.printDiff(ctx, shown); err != nil {
		return err
	}
	if j.check && len(changes) > 0 {
		return errWouldChange
	}
	return nil
}

// changesOf returns the files that a run would add, change or remove, in the order of their names.
func (j *appJob) changesOf(repos *repositories, before snapshot, response *krmdv1.RenderAppResponse) []change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(response.GetFiles()))
	slices.Sort(names)
	encrypted := slices.Sorted(slices.Values(response.GetEncrypted()))
	var changes []change
	for _, name := range slices.Compact(names) {
		old, existed := before[name]
		result, written := response.GetFiles()[name]
		c := change{source: source{path: repos.shown(name), text: string(old.data)}, result: result, added: !existed, removed: !written}
		_, isEncrypted := slices.BinarySearch(encrypted, name)
		switch {
		case c.added || c.removed || old.irregular:
		case c.text == result:
			continue
		case isEncrypted && withoutRandomParts(c.text) == withoutRandomParts(result):
			j.note("warning: %s is encrypted, so its values were not compared", c.path)
			continue
		}
		changes = append(changes, c)
	}
	return changes
}

// withoutRandomParts leaves the length of each, since a ciphertext of another length is that of another value.
func withoutRandomParts(text string) string {
	return randomParts.ReplaceAllStringFunc(text, func(part string) string { return strconv.Itoa(len(part)) })
}

// canMask reports whether the Secrets in a file can be found. Any other file might hold one in any form.
func (j *appJob) canMask(ctx context.Context, file source) bool {
	if file.text == "" || !hasManifestExtension(file.path) {
		return false
	}
	_, err := j.local.MaskSecrets(ctx, file.text)
	return err == nil
}
