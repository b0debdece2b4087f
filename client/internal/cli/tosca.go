package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
)

func (a *app) printJSON(response proto.Message) error {
	text := jsontext.Value(restjson.Marshal(response))
	if err := text.Indent(jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true)); err != nil {
		return err
	}
	_, err := a.stdout.Write(append(text, '\n'))
	return err
}

func (a *app) parseOperation() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse-operation [OPERATION]",
		Short: "Parse a TOSCA operation, and plan its task",
		Long: "parse-operation takes the operation as an argument (YAML if it starts with {), or as YAML from a file\n" +
			"or standard input. With --path, that input is Kubernetes resources with operations stored in them.",
		Example: `  krmctl parse-operation 'juju > run_charm'
  krmctl parse-operation -f create.yaml --interface Standard --operation create --node web --host vm
  krmctl parse-operation -f app.yaml --kind Lifecycle --path 'spec.operations.*'`,
		Args: cobra.MaximumNArgs(1),
	}
	request, node, relationship := &krmdv1.ParseOperationRequest{}, &krmdv1.NodeActor{}, &krmdv1.RelationshipActor{}
	operation := &operationFlags{app: a}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVarP(&operation.file, "file", "f", "", "read this `file` instead of standard input")
	f.StringVar(&request.InterfaceName, "interface", "", "the interface's `name`, such as Standard")
	f.StringVar(&request.OperationName, "operation", "", "the operation's `name`, such as create")
	f.StringVar(&node.Name, "node", "", "plan for the node of this `name`")
	f.StringVar(&node.Host, "host", "", "the node's `host`")
	f.StringVar(&relationship.Name, "relationship", "", "plan for the relationship of this `name`")
	f.StringVar(&relationship.Source, "source", "", "the relationship's source `node`")
	f.StringVar(&relationship.Target, "target", "", "the relationship's target `node`")
	f.StringVar(&relationship.SourceHost, "source-host", "", "the source's `host`")
	f.StringVar(&relationship.TargetHost, "target-host", "", "the target's `host`")
	plugins := f.StringSlice("plugins", nil, "the `names` of the declared plugins; any other is refused")
	override := func(field **krmdv1.Value, name, usage string) {
		f.Func(name, usage, func(text string) (err error) {
			*field, err = a.yamlValue(cmd.Context(), text)
			return err
		})
	}
	override(&request.Configuration, "configuration", "a `YAML` mapping to merge over the configuration")
	override(&request.Inputs, "inputs", "a `YAML` mapping of inputs that replace the operation's")
	f.BoolVar(&request.YamlValues, "yaml-values", false, "parse configuration values as YAML")
	f.StringVar(&operation.path, "path", "", "the `path` of the operations in resources; only with it do the selecting flags apply")
	operation.selected = selectorFlags(f)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		actor, err := actorOf(node, relationship)
		if err != nil {
			return err
		}
		if actor != nil && (request.GetInterfaceName() == "" || request.GetOperationName() == "") {
			return errors.New("to plan for a node or a relationship, give --interface and --operation")
		}
		request.Actor = actor
		request.Strict, request.Allow = a.strict, a.allow
		if f.Changed("plugins") {
			request.DeclaredPlugins = &krmdv1.DeclaredPlugins{Names: *plugins}
		}
		input, err := operation.read(args)
		if err != nil {
			return err
		}
		isShortForm := len(args) > 0 && !strings.HasPrefix(input.text, "{")
		if err := operation.setSource(cmd.Context(), request, input.text, isShortForm); err != nil {
			return reword(err, input.place)
		}
		response, err := invoke(cmd.Context(), &a.remote, request, a.local.ParseOperation, (*client.Client).ParseOperation)
		if err != nil {
			return reword(err, input.place)
		}
		return a.printJSON(response)
	}
	return cmd
}

// actorOf returns the node or the relationship for which flags were given, or nil if there were none.
func actorOf(node *krmdv1.NodeActor, relationship *krmdv1.RelationshipActor) (*krmdv1.Actor, error) {
	hasNode, hasRelationship := proto.Size(node) > 0, proto.Size(relationship) > 0
	switch {
	case hasNode && hasRelationship:
		return nil, errors.New("give the flags of a node or of a relationship, not both")
	case hasNode:
		return &krmdv1.Actor{Role: &krmdv1.Actor_Node{Node: node}}, nil
	case hasRelationship:
		return &krmdv1.Actor{Role: &krmdv1.Actor_Relationship{Relationship: relationship}}, nil
	}
	return nil, nil
}

// operationFlags say where parse-operation finds its operations.
type operationFlags struct {
	*app
	file, path string
	selected   func() (*krmdv1.Selector, error)
}

// read returns the argument, the file or standard input.
func (o *operationFlags) read(args []string) (source, error) {
	switch {
	case len(args) > 0 && (o.file != "" || o.path != ""):
		return source{}, errors.New("give the operation as an argument, or use --file and --path")
	case len(args) > 0:
		return source{path: "<argument>", text: args[0]}, nil
	case o.file != "":
		return readSource(o.file)
	}
	return o.readStdin()
}

// setSource puts text in the request: as resources if there is a --path, as a string for the short form, and otherwise as YAML.
func (o *operationFlags) setSource(ctx context.Context, request *krmdv1.ParseOperationRequest, text string, isShortForm bool) error {
	switch {
	case o.path != "":
		selector, err := o.selected()
		stored := &krmdv1.StoredOperations{ResourceList: client.YAML(text), Path: o.path, Selector: selector}
		request.Source = &krmdv1.ParseOperationRequest_Resources{Resources: stored}
		return err
	case isShortForm:
		request.Source = &krmdv1.ParseOperationRequest_Operation{Operation: client.Value(text)}
		return nil
	}
	converted, err := o.local.ToJSON(ctx, text)
	request.Source = &krmdv1.ParseOperationRequest_Operation{Operation: &krmdv1.Value{Json: converted}}
	return err
}
