package apierror

import "strings"

// Remedy is the stable name of a way out of a failure. A message words it with the fields of
// a request, and a program that has other names for those can put its own words in that place.
type Remedy string

// The remedies of this release.
const (
	CreateByUpsert  Remedy = "CREATE_BY_UPSERT"
	ReplaceByUpsert Remedy = "REPLACE_BY_UPSERT"
	SetIfPresent    Remedy = "SET_IF_PRESENT"
	SetPlain        Remedy = "SET_PLAIN"
	FollowAliases   Remedy = "FOLLOW_ALIASES"
	SelectGroup     Remedy = "SELECT_GROUP"
)

// Advice words the remedy for those who write requests. It is empty for a remedy that this release does not know.
func (r Remedy) Advice() string {
	return map[Remedy]string{
		CreateByUpsert:  "use upsert to create it",
		ReplaceByUpsert: "use upsert to replace it",
		SetIfPresent:    "set ifPresent if that is fine",
		SetPlain:        "send a ResourceList, or resources that each have an apiVersion and a kind, or set plain for any other YAML or JSON",
		FollowAliases:   "an edit with followAliases changes them too",
		SelectGroup:     "give the selector a group",
	}[r]
}

// RemedyOf returns the remedy that the findings of a code may offer, or "".
func RemedyOf(code string) Remedy {
	return map[string]Remedy{"ALIASES_DETACHED": FollowAliases, "AMBIGUOUS": SelectGroup}[code]
}

const beforeAdvice = "; "

// Offer ends the message with the advice of a remedy, and returns e.
func (e *Error) Offer(remedy Remedy) *Error {
	e.Remedy = remedy
	e.Message += beforeAdvice + remedy.Advice()
	return e
}

// Reword returns a message that offers the remedy, with other advice in the place of its own. Empty advice leaves it out.
func (r Remedy) Reword(message, advice string) string {
	own := beforeAdvice + r.Advice()
	at := strings.LastIndex(message, own)
	if r.Advice() == "" || at < 0 {
		return message
	}
	if advice != "" {
		advice = beforeAdvice + advice
	}
	return message[:at] + advice + message[at+len(own):]
}
