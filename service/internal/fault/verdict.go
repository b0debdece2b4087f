package fault

import (
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
)

// Code is the stable name of a kind of finding. The manual lists them.
type Code string

// The codes of findings.
const (
	NoMatch         Code = "NO_MATCH"
	RemovedAll      Code = "REMOVED_ALL"
	SkippedFile     Code = "SKIPPED_FILE"
	DoubtfulPath    Code = "DOUBTFUL_PATH"
	AliasesDetached Code = "ALIASES_DETACHED"
	WrittenAfresh   Code = "WRITTEN_AFRESH"
	NoKind          Code = "NO_KIND"
	HostAnnotation  Code = "HOST_ANNOTATION"
	UnknownField    Code = "UNKNOWN_FIELD"
	WrongType       Code = "WRONG_TYPE"
	ListReplaced    Code = "LIST_REPLACED"
	SOPSMAC         Code = "SOPS_MAC"
	NotEncrypted    Code = "NOT_ENCRYPTED"
	CopyRemoved     Code = "COPY_REMOVED"
	Duplicate       Code = "DUPLICATE"
	BrokenReference Code = "BROKEN_REFERENCE"
	DoubtfulDefault Code = "DOUBTFUL_DEFAULT"
	Ignored         Code = "IGNORED"
	Unfilled        Code = "UNFILLED"
	Ambiguous       Code = "AMBIGUOUS"
	Undecided       Code = "UNDECIDED"
	SecretInText    Code = "SECRET_IN_TEXT"
)

// The codes that only Check gives. They weigh by their severity, and not by the table below.
const (
	InvalidDocument Code = "INVALID_DOCUMENT"
	MissingField    Code = "MISSING_FIELD"
	InvalidValue    Code = "INVALID_VALUE"
	RemovedAPI      Code = "REMOVED_API"
	Rule            Code = "RULE"
	UnknownKind     Code = "UNKNOWN_KIND"
)

// Output is what a call gives back. How much a finding weighs depends on it.
type Output uint8

// The outputs of calls. They are bits, so that the table can name several.
const (
	// Facts are read from the input, and nobody commits them.
	Facts Output = 0
	// List is one text, which the caller may still work on.
	List Output = 1 << iota
	// Files take the place of those in a repository.
	Files
	// App is the files of a rendered OSM App.
	App
)

// refusals says, for every code, in which outputs it makes a result unfit to commit. In all others it is a warning.
func refusals() map[Code]Output {
	const always, never = List | Files | App, Facts
	return map[Code]Output{
		AliasesDetached: always,
		BrokenReference: always,
		Duplicate:       always,
		ListReplaced:    always,
		NotEncrypted:    always,
		SecretInText:    always,
		SOPSMAC:         always,
		WrittenAfresh:   always,

		// In an App it is about a parameter, and OSM's rule says which value wins.
		Ambiguous: List | Files,
		Unfilled:  App,

		// A list may be on its way to further calls, and patch.nu's callers rely on these results.
		DoubtfulPath: Files,
		NoKind:       Files,
		RemovedAll:   Files,
		Undecided:    Files,
		WrongType:    Files | App,

		CopyRemoved:     never,
		DoubtfulDefault: never,
		HostAnnotation:  never,
		Ignored:         never,
		NoMatch:         never,
		SkippedFile:     never,
		// The cluster may be newer than the table of kinds.
		UnknownField: never,
	}
}

// Allow makes findings of the given codes warnings, which even a strict call accepts.
func (l *Log) Allow(codes []string) error {
	for _, code := range codes {
		known := refusals()
		if _, isKnown := known[Code(code)]; !isKnown {
			return Request("allow has the unknown code %q; it takes %s", shortened(code), listed(known))
		}
		if l.allowed == nil {
			l.allowed = map[Code]bool{}
		}
		l.allowed[Code(code)] = true
	}
	return nil
}

func listed(table map[Code]Output) string {
	var names []string
	for code := range table {
		names = append(names, string(code))
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// Judge returns the first finding that makes the output unfit to commit, as an error.
// If there is none and strict is set, it returns the first warning but for skipped files. Allowed codes never count.
func (l *Log) Judge(output Output, strict bool) error {
	if len(l.listed) == 0 {
		return nil
	}
	table := refusals()
	for _, f := range l.listed {
		if table[f.Code]&output != 0 && !l.allowed[f.Code] {
			return f.asError(apierror.Unsafe)
		}
	}
	for _, f := range l.listed {
		if strict && f.Code != SkippedFile && !l.allowed[f.Code] {
			return f.asError(apierror.Strict)
		}
	}
	return nil
}

func (f Finding) asError(reason apierror.Reason) error {
	return &apierror.Error{
		Reason: reason, Code: string(f.Code), Message: f.Message,
		Step: f.Step, Edit: f.Edit, Resource: f.Resource, Path: f.Path, File: f.File, Line: f.Line,
	}
}
