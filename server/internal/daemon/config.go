package daemon

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/krmd/krmd/server/internal/credentials"
	"github.com/krmd/krmd/service"
)

// Config holds the settings from the flags and the KRMD_* variables.
type Config struct {
	ShowVersion bool

	httpAddr, grpcAddr, admissionAddr, pprofAddr string
	api, admission                               credentials.Files
	admissionPipeline, admissionProfile          string
	playground                                   bool

	limits                       service.Limits
	maxRequestBytes, memoryLimit int
	maxConnections               int

	queueWait, ioTimeout, idleTimeout, shutdownDelay time.Duration

	logLevel  slog.Level
	logFormat string
}

func (c *Config) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("krmd", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringVar(&c.httpAddr, "http-addr", "127.0.0.1:8080", "where to serve REST, health and metrics")
	f.StringVar(&c.grpcAddr, "grpc-addr", "127.0.0.1:9090", "where to serve gRPC")
	f.StringVar(&c.admissionAddr, "admission-addr", "", "where to serve the admission webhooks, over TLS (off if empty)")
	f.StringVar(&c.pprofAddr, "pprof-addr", "", "where to serve pprof, unauthenticated (off if empty)")
	f.StringVar(&c.admissionPipeline, "admission-pipeline", "", "a Pipeline `file` to serve at /v1/admit")
	f.StringVar(&c.admissionProfile, "admission-profile", "aerospike", "the Aerospike webhook's rules: aerospike for operator 3.4.1, or aerospike-4 for 4.5")
	f.BoolVar(&c.playground, "playground", true, "serve the playground to browsers at /; --playground=false turns it off")

	f.StringVar(&c.api.Cert, "tls-cert", "", "a PEM certificate `file`, for TLS on REST and gRPC")
	f.StringVar(&c.api.Key, "tls-key", "", "the `file` of its key")
	f.StringVar(&c.api.ClientCA, "tls-client-ca", "", "a PEM `file` of CAs; callers then need a certificate from one")
	f.StringVar(&c.api.Tokens, "token-file", "", "a `file` of bearer tokens, one on each line; callers then need one")
	f.StringVar(&c.admission.Cert, "admission-tls-cert", "", "the webhooks' certificate `file` (default --tls-cert)")
	f.StringVar(&c.admission.Key, "admission-tls-key", "", "the `file` of its key (default --tls-key)")
	f.StringVar(&c.admission.ClientCA, "admission-tls-client-ca", "", "a PEM `file` of CAs; the API server then needs a certificate from one")

	c.limits = service.DefaultLimits()
	c.maxRequestBytes = 32 << 20
	f.Var((*size)(&c.maxRequestBytes), "max-request-bytes", "the largest request, uncompressed")
	f.Var((*size)(&c.limits.ResultBytes), "max-result-bytes", "the largest result")
	f.IntVar(&c.limits.Depth, "max-depth", c.limits.Depth, "the deepest nesting of a document")
	f.IntVar(&c.limits.AliasNodes, "max-alias-nodes", c.limits.AliasNodes, "the most nodes that aliases may stand for")
	f.IntVar(&c.limits.Edits, "max-edits", c.limits.Edits, "the most edits and steps in a call")
	f.IntVar(&c.limits.ExpressionCost, "max-expression-cost", c.limits.ExpressionCost, "the CEL cost of one evaluation")
	f.DurationVar(&c.limits.Timeout, "timeout", c.limits.Timeout, "the time for a call's work")
	f.Var((*size)(&c.memoryLimit), "memory-limit", "the memory to stay within (default the cgroup's limit, or else the machine's memory)")
	f.DurationVar(&c.queueWait, "queue-wait", time.Second, "how long a call may wait for memory before OVERLOADED")
	f.DurationVar(&c.ioTimeout, "io-timeout", 30*time.Second, "the time for a client to send a request, and to take an answer")
	f.DurationVar(&c.idleTimeout, "idle-timeout", 2*time.Minute, "when to close a connection that has no calls")
	f.IntVar(&c.maxConnections, "max-connections", 1024, "the most connections on each listener")
	f.DurationVar(&c.shutdownDelay, "shutdown-delay", 0, "how long to go on taking calls after SIGTERM, while not ready")

	f.TextVar(&c.logLevel, "log-level", slog.LevelInfo, "debug, info, warn or error")
	f.StringVar(&c.logFormat, "log-format", "json", "json or text")
	f.BoolVar(&c.ShowVersion, "version", false, "print the version and exit")
	return f
}

// ParseConfig reads arguments, and variables for the flags that they leave out.
// For --help it writes to help and returns pflag.ErrHelp.
func ParseConfig(args []string, getenv func(string) string, help io.Writer) (*Config, error) {
	c := &Config{}
	f := c.flags()
	f.Usage = func() {
		_, _ = fmt.Fprintf(help, "krmd serves lossless edits of Kubernetes resources over gRPC and REST.\n"+
			"Each flag is also a variable: --http-addr is KRMD_HTTP_ADDR.\n\n%s", f.FlagUsages())
	}
	if err := f.Parse(args); err != nil {
		return nil, err
	}
	if f.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q; see --help", f.Arg(0))
	}
	var err error
	f.VisitAll(func(flag *pflag.Flag) {
		err = errors.Join(err, setFromVariable(flag, getenv), checkPositive(flag))
	})
	return c, errors.Join(err, c.check())
}

// setFromVariable gives a flag that was left out the value of its variable, if that is set.
func setFromVariable(flag *pflag.Flag, getenv func(string) string) error {
	// Images and charts often set KRMD_VERSION for their own purposes.
	if flag.Changed || flag.Name == "version" {
		return nil
	}
	variable := "KRMD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
	text := getenv(variable)
	if text == "" {
		return nil
	}
	if err := flag.Value.Set(text); err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	return nil
}

// checkPositive refuses a number or a duration that is negative, or zero where zero makes no sense.
func checkPositive(flag *pflag.Flag) error {
	if flag.Value.Type() != "int" && flag.Value.Type() != "duration" {
		return nil
	}
	text := flag.Value.String()
	isZero := text == "0" || text == "0s"
	mayBeZero := flag.DefValue == "0s" || flag.Name == "queue-wait"
	if strings.HasPrefix(text, "-") || (isZero && !mayBeZero) {
		return fmt.Errorf("--%s must be more than zero", flag.Name)
	}
	return nil
}

func (c *Config) check() error {
	if c.admission.Cert == "" && c.admission.Key == "" {
		c.admission.Cert, c.admission.Key = c.api.Cert, c.api.Key
	}
	switch {
	case c.logFormat != "json" && c.logFormat != "text":
		return errors.New("--log-format must be json or text")
	case c.httpAddr == "" || c.grpcAddr == "":
		return errors.New("--http-addr and --grpc-addr cannot be empty")
	case c.admissionPipeline != "" && c.admissionAddr == "":
		return errors.New("--admission-pipeline needs --admission-addr")
	case c.admissionProfile != "aerospike" && c.admissionProfile != "aerospike-4":
		return errors.New("--admission-profile must be aerospike or aerospike-4")
	case c.admissionProfile != "aerospike" && c.admissionAddr == "":
		return errors.New("--admission-profile needs --admission-addr")
	case c.admissionAddr != "" && c.admission.Cert == "":
		return errors.New("--admission-addr needs --admission-tls-cert and --admission-tls-key, since the API server calls webhooks over TLS only")
	}
	return nil
}

// Logger returns the logger that the configuration asks for.
func (c *Config) Logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.logLevel}
	if c.logFormat == "text" {
		return slog.New(slog.NewTextHandler(w, options))
	}
	return slog.New(slog.NewJSONHandler(w, options))
}

// size is a number of bytes, such as 1048576, 1Mi or 1MiB.
type size int

func (s *size) Type() string { return "size" }

func (s *size) String() string {
	if *s > 0 && *s%(1<<20) == 0 {
		return strconv.Itoa(int(*s>>20)) + "MiB"
	}
	return strconv.Itoa(int(*s))
}

func (s *size) Set(text string) error {
	digits := strings.TrimRight(text, "kKMGiB")
	units := map[string]int{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30}
	unit := units[strings.TrimSuffix(text[len(digits):], "B")]
	n, err := strconv.Atoi(digits)
	if err != nil || unit == 0 || n <= 0 || n > math.MaxInt/64/unit {
		return errors.New("expected a size such as 1048576, 512Mi or 1GiB")
	}
	*s = size(n * unit)
	return nil
}
