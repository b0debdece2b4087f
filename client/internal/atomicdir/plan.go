package atomicdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/krmd/krmd/client/internal/worktree"
)

// leftovers matches the name of every work folder, staged file and backup.
const leftovers = "*krmctl-*-*"

var (
	errChanged  = errors.New("it was changed by something else during the run; nothing was written")
	errAppeared = errors.New("something else created it during the run; nothing was written")
	errReadOnly = errors.New("it is read-only, and nothing was written; make it writable, or leave it out of the run")
	errOutside  = errors.New("it lies outside the folder, or a link on the way to it leads outside")
)

// planner turns a Plan into entries, and refuses what is bound to fail. It only reads.
type planner struct {
	*transaction
	// root is the absolute folder that the Plan's names are relative to.
	root   string
	byName map[string]*entry
	// written holds the name of every file, so that none is written twice.
	written map[string]bool
	// takers holds the absolute path of every source, and the entries that have content from it.
	takers map[string][]*entry
	git    worktree.Locator
}

func (t *transaction) plan(root string, plan Plan) error {
	p := planner{transaction: t, root: root, byName: map[string]*entry{}, written: map[string]bool{}, takers: map[string][]*entry{}}
	// Outer folders go first, since they take the inner ones with them.
	outerFirst := func(a, b string) int { return cmp.Compare(len(filepath.Clean(a)), len(filepath.Clean(b))) }
	for _, name := range slices.SortedFunc(slices.Values(plan.Clear), outerFirst) {
		if err := p.addCleared(name); err != nil {
			return failure(absolute(root, name), err)
		}
	}
	for _, file := range plan.Files {
		if err := p.addFile(file); err != nil {
			return failure(absolute(root, file.Name), err)
		}
	}
	for _, e := range t.Entries {
		if e.Cleared && len(e.files) > 0 {
			e.New = plannedVersion(e.Name, e.files)
		}
	}
	t.Entries = slices.DeleteFunc(t.Entries, (*entry).changesNothing)
	for _, e := range t.Entries {
		if err := p.checkCleared(e); err != nil {
			return err
		}
	}
	p.nameTemporaries(p.orderMoves())
	return p.findMissingFolders()
}

// resolve returns the name, relative to the base, that has no links on the way to it.
// A link in a cleared folder is about to go, and so is not followed.
func (p *planner) resolve(name string) (resolved string, cleared *entry, err error) {
	name = filepath.Clean(filepath.FromSlash(name))
	if !filepath.IsLocal(name) || name == "." {
		return "", nil, errOutside
	}
	if filepath.Base(name) == journalName {
		return "", nil, errors.New("this name is reserved")
	}
	path := p.root
	for _, step := range lineage(name)[1:] {
		path = filepath.Join(path, filepath.Base(step))
		if cleared == nil && step != name && p.clearedAround(path) == nil {
			path, _, err = locate(path)
			if err != nil {
				return "", nil, err
			}
			if !holds(p.root, path) {
				return "", nil, errOutside
			}
		}
		cleared = p.clearedAround(path)
	}
	resolved, err = filepath.Rel(p.base, path)
	return resolved, cleared, err
}

// clearedAround returns the cleared folder that is or holds an absolute path, if any.
func (p *planner) clearedAround(path string) *entry {
	for _, dir := range lineage(path) {
		if e := p.byName[dir]; e != nil && e.Cleared {
			return e
		}
	}
	return nil
}

func (p *planner) add(e *entry) {
	p.Entries = append(p.Entries, e)
	p.byName[filepath.Join(p.base, e.Name)] = e
}

func (p *planner) addCleared(name string) error {
	name, outer, err := p.resolve(name)
	if err != nil || outer != nil {
		return err
	}
	info, err := lookUp(p.disk, name)
	if err != nil {
		return err
	}
	if info != nil && !info.IsDir() {
		return errors.New("it is to be cleared, but is a link or a file and not a folder")
	}
	// Through a link, the inner of two folders can have the shorter name.
	p.Entries = slices.DeleteFunc(p.Entries, func(inner *entry) bool { return holds(name, inner.Name) })
	old, err := versionAt(p.disk, name)
	p.add(&entry{Name: name, Old: old, New: Absent, Cleared: true})
	return err
}

func (p *planner) addFile(file File) error {
	name, cleared, err := p.resolve(file.Name)
	if err != nil {
		return err
	}
	if p.written[name] || cleared != nil && cleared.Name == name {
		return errors.New("it is to be written twice, perhaps through a link")
	}
	p.written[name] = true
	c := content{name: name, data: file.Data, executable: file.Executable, link: file.Link}
	for _, source := range file.Sources {
		path := absolute(p.root, source)
		info, err := os.Stat(path)
		if err != nil {
			return fmt.Errorf("its source %s: %w", source, cause(err))
		}
		model, err := accessOf(path, info)
		if err != nil {
			return fmt.Errorf("its source %s: %w", source, cause(err))
		}
		c.sources = append(c.sources, model)
	}
	if cleared != nil {
		return p.addToCleared(cleared, file, c)
	}
	old, err := lookUp(p.disk, name)
	switch {
	case old == nil:
	case c.link != "" && old.Mode()&fs.ModeSymlink != 0:
	case c.link == "" && old.Mode().IsRegular():
		c.old, err = accessOf(filepath.Join(p.base, name), old)
	case c.link == "":
		err = errors.New("it is a link, a folder or some other thing that is no regular file")
	default:
		err = errors.New("it is to be a link, but is a file or a folder; delete it first")
	}
	if err != nil {
		return err
	}
	return p.addEntry(file, c)
}

func (p *planner) addToCleared(cleared *entry, file File, c content) error {
	if file.Remove {
		return nil
	}
	old, err := p.lookUpCleared(c.name)
	if old != nil && old.Mode().IsRegular() {
		c.old, err = accessOf(filepath.Join(p.base, c.name), old)
	}
	cleared.files = append(cleared.files, c)
	return err
}

func (p *planner) addEntry(file File, c content) error {
	e := &entry{Name: c.name, New: Absent, Moves: len(c.sources) > 0}
	if !file.Remove {
		e.New, e.files = c.version(), []content{c}
	}
	var err error
	e.Old, err = versionAt(p.disk, c.name)
	if err != nil {
		return err
	}
	if file.Before != "" && file.Before != e.Old {
		return mismatch(file.Before)
	}
	if e.changesNothing() {
		return nil
	}
	p.add(e)
	for _, source := range c.sources {
		p.takers[source.path] = append(p.takers[source.path], e)
	}
	if c.old == nil {
		return nil
	}
	return p.checkReplaceable(c.name, c.old)
}

func (e *entry) changesNothing() bool {
	tooOpen := func(c content) bool { return c.old != nil && narrow(c.old.Mode(), c.old, c.sources...) != c.old.Mode() }
	return e.Old == e.New && !slices.ContainsFunc(e.files, tooOpen)
}

// mismatch returns the error for a file that is not the expected one.
func mismatch(expected Version) error {
	if expected == Absent {
		return errAppeared
	}
	return errChanged
}

func (p *planner) checkReplaceable(name string, info fs.FileInfo) error {
	if p.isReadOnly(name, info) {
		return errReadOnly
	}
	links, err := linkCount(p.disk, name, info)
	if err != nil {
		return err
	}
	if links > 1 {
		return fmt.Errorf("it has %d hard links, and the others would keep the old text; replace it with a copy first", links)
	}
	dir, err := p.disk.Lstat(filepath.Dir(name))
	if err != nil {
		return err
	}
	// This cannot be left to the rename, since the backup would be just as impossible to remove.
	if dir.Mode()&fs.ModeSticky != 0 && os.Geteuid() != 0 && !isMine(dir) && !isMine(info) {
		return errors.New("it belongs to another user, in a folder where only the owner may replace it")
	}
	return nil
}

// isReadOnly heeds the mode even for root, whom the system would let write.
func (p *planner) isReadOnly(name string, info fs.FileInfo) bool {
	return info.Mode()&0o200 == 0 || deniesWriting(filepath.Join(p.base, name))
}

func isMine(info fs.FileInfo) bool {
	user, _ := ownerOf(info)
	return user == os.Geteuid()
}

// orderMoves puts each file before those that it has content from, so that a crash leaves what moves
// in both and not in neither. It returns the entries that come too early, since they trade content in a ring.
func (p *planner) orderMoves() (early map[*entry]bool) {
	var ordered []*entry
	seen, placed, early := map[*entry]bool{}, map[*entry]bool{}, map[*entry]bool{}
	var place func(e *entry)
	place = func(e *entry) {
		if seen[e] {
			return
		}
		seen[e] = true
		for _, taker := range p.takers[filepath.Join(p.base, e.Name)] {
			e.Moves = true
			place(taker)
			early[e] = early[e] || taker != e && !placed[taker]
		}
		placed[e] = true
		ordered = append(ordered, e)
	}
	for _, e := range p.Entries {
		place(e)
	}
	p.Entries = ordered
	return early
}

// nameTemporaries gives short names, so that a target's own may be as long as the system allows.
func (p *planner) nameTemporaries(early map[*entry]bool) {
	run := "krmctl-" + rand.Text()[:10]
	for i, e := range p.Entries {
		stem := fmt.Sprintf("%s-%d", run, i)
		e.Work, e.Staged, e.Backup = "."+run+"-work", stem+".new", stem+".old"
		if early[e] {
			// For a while the backup has the only copy of a resource, so it is a manifest that kubectl can see.
			e.Work, e.Backup = run+"-work", stem+".old.yaml"
		}
	}
}

func (p *planner) findMissingFolders() error {
	seen := map[string]bool{}
	for _, e := range p.Entries {
		for _, dir := range lineage(filepath.Dir(e.Name)) {
			if seen[dir] {
				continue
			}
			seen[dir] = true
			info, err := lookUp(p.disk, dir)
			if err != nil {
				return p.errorAt(dir, err)
			}
			if p.written[dir] || info != nil && !info.IsDir() {
				return p.errorAt(dir, fmt.Errorf("it cannot be both a file and the folder of %s", filepath.Base(e.Name)))
			}
			if info == nil {
				p.Made = append(p.Made, dir)
			}
		}
	}
	return nil
}
