package service

import (
	"context"
	"sync"

	"filippo.io/age"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Keys are what the engine can be given beside a request, for files that SOPS has encrypted. The server gives it none.
type Keys struct {
	// Identities returns the private keys. It is asked only if a call would otherwise be refused,
	// find nothing, write a Secret anew, or take ciphertext for a value. Its error must quote no key.
	Identities func() ([]age.Identity, error)
	// Config returns the .sops.yaml for a file of a request, or nil if there is none.
	// It is asked for the Secrets that are to be encrypted, and for which a step names no recipients.
	Config func(file string) (*SopsConfig, error)
}

// SopsConfig is a .sops.yaml.
type SopsConfig struct {
	// Name is for messages.
	Name, Text string
	// Path leads from its folder to the file that it was asked for.
	Path string
}

// WithKeys returns a Service like s that uses keys. Each of their functions may be nil.
func (s *Service) WithKeys(keys Keys) *Service {
	keyed := *s
	keyed.keys = &keys
	return &keyed
}

// identities returns the function by which one call gets the private keys.
func (s *Service) identities() func() ([]age.Identity, error) {
	if s.keys.Identities == nil {
		return nil
	}
	return sync.OnceValues(s.keys.Identities)
}

// callWithKeysIfNeeded is call, and calls again with the private keys if they could help.
func callWithKeysIfNeeded[T any](ctx context.Context, s *Service, work func(*pipeline.Call) (T, error)) (T, error) {
	couldUseKeys := false
	result, err := call(ctx, s, func(c *pipeline.Call) (T, error) {
		result, err := work(c)
		couldUseKeys = c.CouldUseKeys(err)
		return result, err
	})
	if !couldUseKeys || s.keys.Identities == nil {
		return result, err
	}
	return call(ctx, s, func(c *pipeline.Call) (T, error) {
		c.Identities = s.identities()
		result, err := work(c)
		return result, c.ExplainLock(err)
	})
}

// policies returns the function by which one call follows each .sops.yaml.
func (s *Service) policies(b *budget.Budget) func(file string) (sops.Policy, bool, error) {
	if s.keys.Config == nil {
		return nil
	}
	var mu sync.Mutex
	byName := map[string]sops.CreationRules{}
	return func(file string) (sops.Policy, bool, error) {
		mu.Lock()
		defer mu.Unlock()
		config, err := s.keys.Config(file)
		if config == nil || err != nil {
			return sops.Policy{}, false, err
		}
		rules, isRead := byName[config.Name]
		if !isRead {
			rules, err = readCreationRules(b, config.Text)
			if err != nil {
				return sops.Policy{}, false, fault.InOther(err, config.Name)
			}
			byName[config.Name] = rules
		}
		policy, found, err := rules.PolicyOf(b, config.Path)
		return policy, found, fault.InOther(err, config.Name)
	}
}

func readCreationRules(b *budget.Budget, text string) (sops.CreationRules, error) {
	root, err := syntax.NewParser(b).ParseValue(text)
	if err != nil {
		return nil, err
	}
	return sops.ReadCreationRules(root)
}

// GetDecrypted is Get on what the private keys decrypt. It is no RPC.
func (s *Service) GetDecrypted(ctx context.Context, req *krmdv1.GetRequest) (*krmdv1.GetResponse, error) {
	if s.keys.Identities == nil {
		return nil, fault.Word(fault.Request("decrypting needs private keys; give them with WithKeys"))
	}
	return s.get(ctx, req, s.identities())
}

// HoldTheSame reports whether two encrypted files have the same recipients, rule and data. It is false without a key that opens both. It is no RPC.
func (s *Service) HoldTheSame(ctx context.Context, a, b string) (bool, error) {
	return call(ctx, s, func(c *pipeline.Call) (bool, error) {
		c.Identities = s.identities()
		return c.HoldTheSame(a, b)
	})
}
