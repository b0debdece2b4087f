package aerospike

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/aerospike/profile"
	"github.com/krmd/krmd/service/internal/tree"
)

// policy is how a volume is initialised, wiped and deleted.
type policy struct{ initMethod, wipeMethod, cascadeDelete *yaml.Node }

// resolve writes the effective values of o: its own where it has them, else the parent's.
func (parent policy) resolve(o *profile.Object) policy {
	field := func(input, effective string, inherited *yaml.Node) *yaml.Node {
		value := cmp.Or(o.Typed(input, tree.TypeOf(inherited)), inherited)
		o.Charge(value)
		setEffective(o, effective, value)
		return value
	}
	return policy{
		field("initMethod", "effectiveInitMethod", parent.initMethod),
		field("wipeMethod", "effectiveWipeMethod", parent.wipeMethod),
		field("cascadeDelete", "effectiveCascadeDelete", parent.cascadeDelete),
	}
}

func storage(storage *profile.Object) {
	filesystem := policy{tree.String("none"), tree.String("deleteFiles"), tree.Bool(false)}
	block := policy{tree.String("none"), tree.String("dd"), tree.Bool(false)}
	storage.Ensure("filesystemVolumePolicy", func(o *profile.Object) { filesystem = filesystem.resolve(o) })
	storage.Ensure("blockVolumePolicy", func(o *profile.Object) { block = block.resolve(o) })
	if storage.Int("cleanupThreads") == 0 {
		storage.Set("cleanupThreads", tree.Int(1))
	}
	storage.Each("volumes", func(volume *profile.Object) {
		persistent := volume.Peek("source").Peek("persistentVolume")
		switch mode := persistent.Text("volumeMode"); {
		case persistent.Node() == nil, mode == "Filesystem":
			filesystem.resolve(volume)
		case mode == "Block":
			block.resolve(volume)
		}
	})
}
