package budget

// This is the table of what calls reserve. Each figure is the memory of one such thing, beside its texts.
// No measurement is on record for an estimate by itself. Only their sum is tested, by the memory limits in tests/load.

// Nodes and their layout. The first three follow from the sizes of Go's types on 64 bits, where a yaml.Node has 152 bytes.
// The others are estimates.
const (
	PointerBytes         = 8   // one pointer
	ParsedNodeBytes      = 160 // a node in a slab, and the pointer to it in its collection
	PendingChildBytes    = 16  // a child of an unfinished collection, whose slice is there twice while it grows
	NodeBytes            = 176 // a node that is allocated by itself, with the pointer to it
	CommentBytes         = 16  // a comment in the layout
	RevisionBytesPerByte = 32  // a revised string, in which a word of one byte still takes its place in two lists and a map
)

// What kyaml's parser and the checks after it allocate, with the garbage of growing slices, but without the small errors
// that kyaml drops as it tries a scalar for a number or date. These are measured: TestKyamlStaysWithinItsReservation
// of package syntax holds them to what is allocated.
const (
	KyamlNodeBytes    = NodeBytes * 3 / 2 // a node
	KyamlAnchorBytes  = 300               // an anchor
	KyamlCommentBytes = 1200              // a comment
	KyamlBytesPerByte = 16                // a scalar or blank lines, which grow by appending and are then copied several times
)

// Resources and answers. These are estimates.
const (
	ResourceBytes      = 400 // a resource, while it is read, sorted and joined
	TrackedLineBytes   = 4   // the input line that a node of a changed resource remembers
	SplicedItemBytes   = 250 // the second node for an item's new text, and its place in the splice
	MatchBytes         = 400 // a match of Get
	SchemaFindingBytes = 400 // a finding about what an edit wrote
	CheckFindingBytes  = 600 // a finding of Check
)

// Expressions and schemas. These are estimates.
const (
	ProgramBytes             = 64 << 10 // a compiled CEL expression
	ProgramBytesPerCharacter = 400      // what each character of its source adds to that
	RegexpInstructionBytes   = 100      // an instruction of a compiled regular expression
	DefinedTypeBytes         = 160      // a type that is read from a CustomResourceDefinition
	ConstraintsBytes         = 500      // the constraints of one schema
)

// Renames, labels and kustomizations. These are estimates.
const (
	PlannedResourceBytes = 1000 // a resource, or one more name of it, in the plan of a rename or a move
	ReferenceBytes       = 2000 // a place at which a kind refers to another
	PodLabelBytes        = 300  // a label of pods, in the index for selectors
	BuildDocumentBytes   = 800  // a document in the model of the builds
	BuildLinkBytes       = 600  // a path, image or reference that such a document has
	BuildMemberBytes     = 300  // a resource at one stage of a build; a mere mention of it counts a quarter
)

// Comparing and merging. These are estimates.
const (
	ComparedLineBytes     = 160 // a line of a text that is compared with another
	ComparedDocumentBytes = 800 // a document of one version
	PairedItemBytes       = 400 // a document or element that is being paired
	PairedLeafBytes       = 120 // a scalar by which items are found to be alike
	ChangeBytes           = 500 // a difference between two values
	MergedValueBytes      = 300 // a value that a merge visits
	TakenNodeBytes        = 400 // a node that a merge takes from their side
	ConflictBytes         = 600 // a conflict
)

// Secrets. These are estimates.
const (
	MaskedStringBytes      = 64   // a string that a mask remembers
	MaskedSpanBytes        = 128  // a span of text that a mask covers
	EncryptedSnapshotBytes = 2000 // the record of an encrypted resource as it came in, beside its nodes
)

// OSM and TOSCA. These are estimates.
const (
	AppTemplateBytes     = 48  // a template of an App
	PresentResourceBytes = 256 // a resource that is already in an App's target
	RelationshipBytes    = 512 // a relationship between two nodes
	IndexEntryBytes      = 64  // a node's entry in an index
	AncestorBytes        = 16  // a type in the lineage of another
)
