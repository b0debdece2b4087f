package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"filippo.io/age"

	"github.com/krmd/krmd/service"
)

const sopsConfigName = ".sops.yaml"

// keyed returns the engine with the user's keys. pathOf says where a file of a request is on this machine, and may be nil if none is to be encrypted.
func (a *app) keyed(pathOf func(name string) string) *service.Service {
	keys := service.Keys{Identities: findIdentities}
	if pathOf != nil {
		configs := sopsConfigs{}
		keys.Config = func(name string) (*service.SopsConfig, error) { return configs.of(pathOf(name)) }
	}
	return a.local.WithKeys(keys)
}

// findIdentities reads the age keys from all the places where sops looks for them. No error quotes what they hold.
func findIdentities() ([]age.Identity, error) {
	texts := []string{os.Getenv("SOPS_AGE_KEY")}
	var unreadable error
	if path := os.Getenv("SOPS_AGE_KEY_FILE"); path != "" {
		file, err := readSource(path)
		if err != nil {
			// The variable may hold the key itself, by mistake.
			unreadable = errors.New("SOPS_AGE_KEY_FILE names no file of text that can be read")
		}
		texts = append(texts, file.text)
	}
	// Most users have no default file.
	file, _ := readSource(defaultKeyFile())
	identities, problem := parseIdentities(strings.Join(append(texts, file.text), "\n"))
	if len(identities) == 0 {
		return nil, cmp.Or(unreadable, problem, errors.New("no age key was found; set SOPS_AGE_KEY_FILE or SOPS_AGE_KEY"))
	}
	return identities, nil
}

func defaultKeyFile() string {
	// Without a home there is no such file, and the path that is left names none.
	dir, _ := os.UserConfigDir()
	if runtime.GOOS == "darwin" {
		dir = cmp.Or(os.Getenv("XDG_CONFIG_HOME"), dir)
	}
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "sops", "age", "keys.txt")
}

// parseIdentities returns the keys that it can use, and what is wrong with the first of the others.
func parseIdentities(text string) (identities []age.Identity, problem error) {
	for line := range strings.Lines(strings.ReplaceAll(text, byteOrderMark, "")) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			parsed, err := age.ParseIdentities(strings.NewReader(word))
			switch {
			case err == nil:
				identities = append(identities, parsed...)
			case strings.HasPrefix(word, "AGE-PLUGIN-"):
				problem = cmp.Or(problem, errors.New("the key that was found is that of an age plugin, which krmd cannot use"))
			default:
				problem = cmp.Or(problem, errors.New("what was found is no age private key, which begins with AGE-SECRET-KEY- and has no passphrase"))
			}
		}
	}
	return identities, problem
}

// sopsConfigs holds the .sops.yaml that is nearest to each folder, or why it cannot be read.
type sopsConfigs map[string]sopsConfig

type sopsConfig struct {
	*source
	err error
}

// of returns the .sops.yaml for a file, which need not exist yet.
func (configs sopsConfigs) of(path string) (*service.SopsConfig, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	config := configs.nearest(filepath.Dir(path))
	if config.source == nil || config.err != nil {
		return nil, config.err
	}
	relative, _ := within(filepath.Dir(config.path), path)
	return &service.SopsConfig{Name: config.path, Text: config.text, Path: filepath.ToSlash(relative)}, nil
}

func (configs sopsConfigs) nearest(dir string) sopsConfig {
	if config, isKnown := configs[dir]; isKnown {
		return config
	}
	switch file, err := readSource(filepath.Join(dir, sopsConfigName)); {
	case !errors.Is(err, fs.ErrNotExist):
		configs[dir] = sopsConfig{&file, err}
	case dir != filepath.Dir(dir):
		configs[dir] = configs.nearest(filepath.Dir(dir))
	}
	return configs[dir]
}
