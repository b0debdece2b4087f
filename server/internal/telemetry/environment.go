package telemetry

import (
	"log/slog"
	"math"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
)

// rule says which values an OTEL_* variable takes.
type rule struct {
	// expected words the rule for a warning.
	expected string
	// read returns a value as the SDK wants it spelled, or "" if it is invalid.
	read func(value string) string
}

// rules covers the variables whose bad values the SDK would pass over in silence, misread or crash on. It reports the others itself.
func rules() map[string]rule {
	// The SDK allocates its queue and its batch at once.
	const mostSpans = 1 << 24
	all := map[string]rule{
		"OTEL_SDK_DISABLED":              oneOf("true", "false"),
		"OTEL_BSP_SCHEDULE_DELAY":        numberIn(1, math.MaxInt32),
		"OTEL_BSP_EXPORT_TIMEOUT":        numberIn(0, math.MaxInt32),
		"OTEL_BSP_MAX_QUEUE_SIZE":        numberIn(1, mostSpans),
		"OTEL_BSP_MAX_EXPORT_BATCH_SIZE": numberIn(1, mostSpans),
	}
	for _, prefix := range []string{"OTEL_EXPORTER_OTLP_", "OTEL_EXPORTER_OTLP_TRACES_"} {
		all[prefix+"ENDPOINT"] = rule{expected: "a URL that starts with http:// or https://", read: readURL}
		all[prefix+"PROTOCOL"] = oneOf("http/protobuf", "http/json", "grpc")
		all[prefix+"INSECURE"] = oneOf("true", "false")
		all[prefix+"TIMEOUT"] = numberIn(0, math.MaxInt32)
	}
	for _, limit := range []string{
		"ATTRIBUTE_COUNT", "ATTRIBUTE_VALUE_LENGTH", "SPAN_ATTRIBUTE_COUNT", "SPAN_ATTRIBUTE_VALUE_LENGTH",
		"SPAN_EVENT_COUNT", "SPAN_LINK_COUNT", "EVENT_ATTRIBUTE_COUNT", "LINK_ATTRIBUTE_COUNT",
	} {
		// The SDK takes -1 for no limit.
		all["OTEL_"+limit+"_LIMIT"] = numberIn(-1, math.MaxInt32)
	}
	return all
}

// cleanEnvironment warns of each bad OTEL_* value and removes it, as OpenTelemetry's specification asks.
// The SDK reads the environment by itself, so there is no other way to make it ignore a variable.
func cleanEnvironment(log *slog.Logger) {
	for name, rule := range rules() {
		given, isSet := os.LookupEnv(name)
		if !isSet {
			continue
		}
		given = strings.TrimSpace(given)
		// Changing a variable fails only if its name is invalid.
		if value := rule.read(given); value != "" {
			_ = os.Setenv(name, value)
			continue
		}
		_ = os.Unsetenv(name)
		if given != "" {
			warnOfValue(log, name, rule.expected)
		}
	}
}

// warnOfValue leaves the value out, since a URL may hold a password.
func warnOfValue(log *slog.Logger, variable, expected string) {
	log.Warn("ignoring a bad value", "variable", variable, "expected", expected)
}

func oneOf(choices ...string) rule {
	return rule{expected: strings.Join(choices, " or "), read: func(value string) string {
		value = strings.ToLower(value)
		if !slices.Contains(choices, value) {
			return ""
		}
		return value
	}}
}

func numberIn(least, most int) rule {
	return rule{expected: "a whole number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most), read: func(value string) string {
		number, err := strconv.Atoi(value)
		if err != nil || number < least || number > most {
			return ""
		}
		return value
	}}
}

func readURL(value string) string {
	parsed, err := url.Parse(value)
	if err != nil || parsed.Host == "" && parsed.Scheme != "unix" {
		return ""
	}
	return value
}

// listIn returns the names in a variable that holds a list, in lower case.
func listIn(variable string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(os.Getenv(variable)), ",", " "))
}
