package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cronField is one of the five fields of a schedule.
type cronField struct {
	least, most int
	// names stand for the numbers from the least on.
	names []string
}

// isSchedule reports whether the server takes a text as the schedule of a new CronJob.
func isSchedule(text string) bool {
	if interval, isInterval := strings.CutPrefix(text, "@every "); isInterval {
		_, err := time.ParseDuration(interval)
		return err == nil
	}
	if strings.HasPrefix(text, "@") {
		return slices.Contains([]string{"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"}, text)
	}
	fields := []cronField{
		{0, 59, nil},
		{0, 23, nil},
		{1, 31, nil},
		{1, 12, strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")},
		{0, 6, strings.Fields("sun mon tue wed thu fri sat")},
	}
	return slices.EqualFunc(fields, strings.Fields(text), cronField.takes)
}

func (f cronField) takes(list string) bool {
	for term := range strings.SplitSeq(list, ",") {
		if term != "" && !f.takesTerm(term) {
			return false
		}
	}
	return true
}

// takesTerm is for a wildcard, a value or a range, each with an optional step.
func (f cronField) takesTerm(term string) bool {
	span, step, hasStep := strings.Cut(term, "/")
	if size, err := strconv.Atoi(step); hasStep && (err != nil || size < 1) {
		return false
	}
	from, to, isRange := strings.Cut(span, "-")
	if from == "*" || from == "?" {
		return true
	}
	if !isRange {
		to = from
	}
	first, last := f.numberOf(from), f.numberOf(to)
	return f.least <= first && first <= last && last <= f.most
}

// numberOf returns -1 for a text that is neither a name nor a number.
func (f cronField) numberOf(text string) int {
	if position := slices.Index(f.names, strings.ToLower(text)); position >= 0 {
		return f.least + position
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return number
}

var zoneName = regexp.MustCompile(`^[A-Za-z][-+.\w]{0,13}(/[-+.\w]{1,14})*$`)

// isTimeZone goes only by the form of a name, since the server may know zones that this system does not.
func isTimeZone(text string) bool {
	return zoneName.MatchString(text) && !strings.EqualFold(text, "Local")
}
