package cli

import (
	"cmp"
	"errors"

	"github.com/krmd/krmd/proto/apierror"
)

// flagRemedy is a remedy in krmctl's words, for the commands that have the flag.
type flagRemedy struct{ flag, advice string }

func flagRemedies() map[apierror.Remedy]flagRemedy {
	return map[apierror.Remedy]flagRemedy{
		apierror.CreateByUpsert:  {"upsert", "use --upsert to create it"},
		apierror.ReplaceByUpsert: {"upsert", "use --upsert to replace it"},
		apierror.SetIfPresent:    {"if-present", "add --if-present if that is fine"},
		apierror.SetPlain:        {"plain", "add --plain for YAML or JSON that is no Kubernetes resource"},
		apierror.FollowAliases:   {"follow-aliases", "add --follow-aliases to change them too"},
		apierror.SelectGroup:     {"group", "choose one with --group"},
	}
}

// inOwnWords returns a message that offers a remedy as the running command can: by a flag, by a field of its pipeline, or not at all.
func (a *app) inOwnWords(message string, remedy apierror.Remedy) string {
	own, isKnown := flagRemedies()[remedy]
	switch {
	case !isKnown:
		return message
	case offers(a.command, own.flag):
		return remedy.Reword(message, own.advice)
	case offers(a.command, "pipeline"), a.command.Name() == "fn":
		return message
	}
	return remedy.Reword(message, "")
}

// explain words the error that a command has failed with, and the ways out.
func (a *app) explain(err error) string {
	refusal, refused := errors.AsType[*apierror.Error](err)
	if !refused {
		return describe(err)
	}
	message := a.inOwnWords(describe(err), cmp.Or(refusal.Remedy, apierror.RemedyOf(refusal.Code)))
	switch {
	case refusal.Reason == apierror.Encrypted && a.remote.server != "":
		return message + " (no private key is used with --server)"
	case refusal.Reason != apierror.Unsafe:
		return message
	case refusal.Code == removedAllCode && offers(a.command, "all"):
		return message + "; add --all, or accept it with --allow " + refusal.Code
	}
	return message + "; or accept it with --allow " + refusal.Code
}
