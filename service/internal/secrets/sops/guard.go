package sops

import (
	"hash/maphash"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Guard judges changes to the encrypted resources of one call. It is safe for concurrent use.
type Guard struct {
	budget *budget.Budget
	seed   maphash.Seed

	mu       sync.Mutex
	patterns map[string]pattern
	// ciphertexts holds those of all snapshots.
	ciphertexts map[string]bool
}

// NewGuard returns a Guard that spends from b.
func NewGuard(b *budget.Budget) *Guard {
	return &Guard{budget: b, seed: maphash.MakeSeed(), patterns: map[string]pattern{}, ciphertexts: map[string]bool{}}
}

// Snapshot is an encrypted resource as it came. It holds no nodes, so it can last from step to step.
type Snapshot struct {
	guard  *Guard
	block  block
	digest uint64
	// values holds each scalar with its context, and ciphertexts the encrypted ones alone.
	values      map[placedText]bool
	ciphertexts map[string]bool
	// encryptedAt counts the ciphertexts of each context.
	encryptedAt map[uint64]int
	// comments holds those of each position, if the rule goes by comments.
	comments map[uint64][]string
	// hidesFields is whether there is ciphertext outside data and stringData.
	hidesFields bool
}

// Snapshot records a resource as it was parsed. It returns nil if the key sops is something else, as in Helm values.
func (g *Guard) Snapshot(layout *syntax.Layout, root *yaml.Node) (*Snapshot, error) {
	s := &Snapshot{
		guard: g, block: blockOf(root),
		values: map[placedText]bool{}, ciphertexts: map[string]bool{}, encryptedAt: map[uint64]int{}, comments: map[uint64][]string{},
	}
	if err := g.budget.Reserve(budget.EncryptedSnapshotBytes + tree.Weigh(root, g.budget.ResultBytes).Nodes*budget.NodeBytes); err != nil {
		return nil, err
	}
	sum := g.newDigest(s.block)
	err := g.walk(root, func(p *place) error {
		if s.block.rule.by == byComment && layout.Has(p.first) {
			s.comments[p.position] = commentsOn(layout, p)
		}
		value := spelling(p.value)
		sum.add(p.value)
		s.values[placedText{p.context, value}] = true
		if tree.LooksEncrypted(value) {
			s.ciphertexts[value] = true
			s.encryptedAt[p.context]++
			s.hidesFields = s.hidesFields || !IsPayload(p.topKey())
		}
		return nil
	})
	if err != nil || s.block.mac == "" && len(s.ciphertexts) == 0 {
		return nil, err
	}
	s.digest = sum.Sum64()
	g.mu.Lock()
	defer g.mu.Unlock()
	for text := range s.ciphertexts {
		g.ciphertexts[text] = true
	}
	return s, nil
}

// MAC returns the encrypted MAC, which the documents that sops has encrypted as one file have in common.
func (s *Snapshot) MAC() string { return s.block.mac }

// HasFullMAC reports whether the MAC covers plain values too.
func (s *Snapshot) HasFullMAC() bool { return !s.block.macOnlyEncrypted }

// HasCiphertext is false for a document that has a sops block only because others in its file have.
func (s *Snapshot) HasCiphertext() bool { return len(s.ciphertexts) > 0 }

// HidesFields reports whether it has ciphertext outside data and stringData.
func (s *Snapshot) HidesFields() bool { return s.hidesFields }

// AddsToMAC reports whether the MAC covers any value of this document.
func (s *Snapshot) AddsToMAC() bool { return s.HasFullMAC() || s.HasCiphertext() }

// Verdict is what a change has done to an encrypted resource. It is zero if it has done no harm.
type Verdict struct {
	// Refusal is set if a value is in the clear, or cannot be decrypted.
	Refusal error
	// BreaksMAC is whether the sops program would refuse the resource, though Flux would not.
	BreaksMAC bool
}

// Compare judges what has become of the resource.
func (s *Snapshot) Compare(root *yaml.Node) (Verdict, error) {
	c := comparison{Snapshot: s, now: blockOf(root), foundAt: map[uint64]int{}}
	sum := s.guard.newDigest(s.block)
	err := s.guard.walk(root, func(p *place) error {
		sum.add(p.value)
		if err := c.mark(p); err != nil {
			return err
		}
		return c.judge(p)
	})
	if err == nil {
		err = c.judgeWhole(root)
	}
	if fault.Is(err, apierror.Encrypted) {
		return Verdict{Refusal: err}, nil
	}
	sameMAC := s.block.mac == c.now.mac && s.block.lastModified == c.now.lastModified && s.block.macOnlyEncrypted == c.now.macOnlyEncrypted
	return Verdict{BreaksMAC: c.now.exists && (!sameMAC || sum.Sum64() != s.digest)}, err
}

// comparison is one run of Compare.
type comparison struct {
	*Snapshot
	now block
	// foundAt counts the ciphertexts of each context.
	foundAt map[uint64]int
	// keepsCiphertext is whether one of the snapshot's is still there.
	keepsCiphertext bool
	// doubtful holds the new plain values in contexts that had ciphertext. A list may have had both, under a rule that goes by comments.
	doubtful []*place
}

func (c *comparison) mark(p *place) (err error) {
	if !p.wasMarked {
		p.wasMarked, err = c.guard.marks(c.block.rule, p, c.comments[p.position])
	}
	switch {
	case c.now.rule == c.block.rule:
		p.isMarked = p.wasMarked
	case !p.isMarked && c.now.exists && err == nil:
		p.isMarked, err = c.guard.marks(c.now.rule, p, c.comments[p.position])
	}
	return err
}

const needsKey = "the change needs a private key"

func (c *comparison) judge(p *place) error {
	if c.block.rule.by == byComment && c.now.exists && tree.CarriesComments(p.value) {
		return p.refuse("would get other comments, and comments say what SOPS has encrypted here")
	}
	if c.now.exists && c.now.rule.by != byComment && p.parent.isMarked == c.now.rule.encrypts && bringsComment(p.value) {
		return p.refuse("would get a comment in the clear, where SOPS encrypts comments")
	}
	// sops leaves null and the empty string as they are.
	text := spelling(p.value)
	if text == "" {
		return nil
	}
	isOld := c.values[placedText{p.context, text}]
	wasCovered := p.wasMarked == c.block.rule.encrypts
	isCovered := c.now.exists && p.isMarked == c.now.rule.encrypts
	if tree.LooksEncrypted(text) {
		c.foundAt[p.context]++
	}
	c.keepsCiphertext = c.keepsCiphertext || c.ciphertexts[text]
	switch {
	case isOld && c.now.exists && wasCovered != isCovered && tree.LooksEncrypted(text) == wasCovered:
		return p.refuse("no longer fits the rule in the sops block, which was changed")
	case isOld:
		return nil
	case c.ciphertexts[text]:
		return p.refuse("would hold ciphertext that was moved or renamed, which decrypts only under its own keys")
	case isCiphertext(text) && !isCovered:
		return p.refuse("would hold ciphertext where SOPS does not decrypt")
	case isCiphertext(text):
		return nil
	case wasCovered || isCovered:
		return p.refuse(inTheClear)
	case c.encryptedAt[p.context] > 0:
		c.doubtful = append(c.doubtful, p)
	}
	return nil
}

// bringsComment reports whether an edit has given a node a comment that is not ciphertext.
func bringsComment(n *yaml.Node) bool {
	n = tree.Carrier(n)
	for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
		if words := strings.TrimLeft(strings.TrimSpace(line), "#"); words != "" && !tree.LooksEncrypted(words) {
			return true
		}
	}
	return false
}

const inTheClear = "is encrypted with SOPS, and would hold plain text"

// judgeWhole makes the checks that have to wait until all values have been seen.
func (c *comparison) judgeWhole(root *yaml.Node) error {
	for _, p := range c.doubtful {
		if c.foundAt[p.context] < c.encryptedAt[p.context] {
			return p.refuse(inTheClear)
		}
	}
	lack := c.block.lack(c.now)
	if lack == "" || !c.keepsCiphertext {
		return nil
	}
	block := &place{parent: &place{}, key: BlockKey, value: root}
	return block.refuse("is needed to decrypt the values that stay, and " + lack)
}

func (p *place) refuse(problem string) error { return p.fail(problem + "; " + needsKey) }

// fail returns an ENCRYPTED error whose message goes on from the place's path.
func (p *place) fail(problem string) error {
	path := p.path()
	// A value that is new has no line, so the nearest that was read stands for it.
	for p.parent != nil && tree.Origin(p.value) < 0 {
		p = p.parent
	}
	refusal := apierror.Newf(apierror.Encrypted, "%s %s", path, problem)
	refusal.Path = path
	if p.value != nil {
		refusal.Line = p.value.Line
	}
	return refusal
}

// CheckCopies refuses a change that writes the ciphertext of another resource. own is the snapshot of this one, or nil.
func (g *Guard) CheckCopies(own *Snapshot, before, after *yaml.Node) error {
	for change := range tree.Changes(before, after) {
		if err := g.budget.Err(); err != nil {
			return err
		}
		if text := spelling(change.New); tree.LooksEncrypted(text) && g.isForeign(own, text) && text != spelling(change.Old) {
			return apierror.Newf(apierror.Encrypted, "it would hold ciphertext of another resource, which decrypts only there; %s", needsKey)
		}
		if err := g.CheckCopies(own, change.Old, change.New); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guard) isForeign(own *Snapshot, text string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.ciphertexts[text] && (own == nil || !own.ciphertexts[text])
}

// FirstClear returns the path of the first plain value in root that the snapshot's rule encrypts, or "".
// root may be another document of the file, since sops applies one rule to all.
func (s *Snapshot) FirstClear(root *yaml.Node) (path string, err error) {
	c := comparison{Snapshot: s, now: s.block}
	err = s.guard.walk(root, func(p *place) error {
		if err := c.mark(p); err != nil {
			return err
		}
		text := spelling(p.value)
		if path == "" && text != "" && !tree.LooksEncrypted(text) && p.wasMarked == s.block.rule.encrypts {
			path = p.path()
		}
		return nil
	})
	return path, err
}
