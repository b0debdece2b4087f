package fault

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
)

// Finding is something that may not be what was meant. Judge decides whether it is a warning or a refusal.
// Fields that do not apply are zero.
type Finding struct {
	Code Code
	// Message names neither the step nor the resource, and holds no value from a document.
	Message    string
	Step, Edit *int
	Resource   string
	Path       string
	File       string
	// Line is a line of the input as it was sent.
	Line int
}

// Findingf returns a Finding with a formatted message.
func Findingf(code Code, format string, args ...any) Finding {
	return Finding{Code: code, Message: fmt.Sprintf(format, args...)}
}

// At returns the finding with a path and a line.
func (f Finding) At(path string, line int) Finding {
	f.Path, f.Line = path, line
	return f
}

// Warning puts the finding into words.
func (f Finding) Warning() string {
	return (&apierror.Error{Step: f.Step, Resource: f.Resource, Cause: f.Message}).Describe()
}

// listedPerCode keeps the findings of one code from crowding out those of another.
const listedPerCode = 20

// Log collects the findings of one call. It is not safe for concurrent use. The zero Log is empty.
type Log struct {
	// Step is the step that is running, or nil.
	Step *int

	listed []Finding
	seen   map[findingKey]bool
	counts map[Code]int
	skips  []Skip
	// allowed holds the codes that the caller has accepted.
	allowed map[Code]bool
	// concealed holds the identities that no message may spell out.
	concealed []string
}

// Skip is a file that was passed over, and why.
type Skip struct{ File, Cause string }

// Skip adds the finding that a file was passed over.
func (l *Log) Skip(file, cause string) {
	l.skips = append(l.skips, Skip{file, cause})
	l.Add(Finding{Code: SkippedFile, Message: file + " was skipped: " + cause, File: file})
}

// Unskip takes back that some files were passed over.
func (l *Log) Unskip(files map[string]bool) {
	if len(files) == 0 {
		return
	}
	skips := l.skips
	l.listed = slices.DeleteFunc(l.listed, func(f Finding) bool { return f.Code == SkippedFile })
	maps.DeleteFunc(l.seen, func(key findingKey, _ bool) bool { return key.code == SkippedFile })
	l.skips, l.counts[SkippedFile] = nil, 0
	for _, skip := range skips {
		if !files[skip.File] {
			l.Skip(skip.File, skip.Cause)
		}
	}
}

// Skips returns every file that was passed over, of which Findings lists only the first few.
func (l *Log) Skips() []Skip { return l.skips }

type findingKey struct {
	code          Code
	warning, file string
	line          int
}

// Add adds a finding, unless the same one was made before. It gets the running step if it names none.
func (l *Log) Add(f Finding) {
	f.Step, f.Message = cmp.Or(f.Step, l.Step), l.Concealed(f.Message)
	f = f.Shortened()
	key := findingKey{f.Code, f.Warning(), f.File, f.Line}
	if l.seen[key] {
		return
	}
	if l.seen == nil {
		l.seen, l.counts = map[findingKey]bool{}, map[Code]int{}
	}
	l.counts[f.Code]++
	if l.counts[f.Code] <= listedPerCode {
		l.seen[key] = true
		l.listed = append(l.listed, f)
	}
}

// Conceal keeps the identity of a resource out of later findings, since it came encrypted.
func (l *Log) Conceal(identity string) { l.concealed = append(l.concealed, identity) }

// Concealed returns a message without those identities.
func (l *Log) Concealed(message string) string {
	for _, identity := range l.concealed {
		message = strings.ReplaceAll(message, identity, "an encrypted resource")
	}
	return message
}

// Has reports whether a finding of a code has been made.
func (l *Log) Has(code Code) bool { return l.counts[code] > 0 }

// Addf adds a finding that has no place of its own.
func (l *Log) Addf(code Code, format string, args ...any) { l.Add(Findingf(code, format, args...)) }

// ForgetNames takes the names of resources, and the keys of files, out of the findings so far. Each keeps its code and its line.
func (l *Log) ForgetNames() {
	for i := range l.listed {
		f := &l.listed[i]
		f.Resource = ""
		if f.File != "" && f.Path != "" {
			f.Path = ""
			f.Message = fmt.Sprintf("a field here draws %s; its path is not shown, since a key may hold a secret", f.Code)
		}
	}
}

// Shortened returns the finding with texts of a bounded length.
func (f Finding) Shortened() Finding {
	f.Message, f.Resource, f.Path = shortened(f.Message), shortened(f.Resource), shortened(f.Path)
	return f
}

// shortened bounds a text that holds the caller's names, which can be of any length.
func shortened(text string) string {
	const longest = 400
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// Findings returns the findings in the order made, and then a count for each code that had more than are listed.
func (l *Log) Findings() []Finding {
	all := slices.Clone(l.listed)
	counted := map[Code]bool{}
	for _, f := range l.listed {
		more := l.counts[f.Code] - listedPerCode
		if more > 0 && !counted[f.Code] {
			counted[f.Code] = true
			all = append(all, Findingf(f.Code, "and %d more of the kind %s", more, f.Code))
		}
	}
	return all
}
