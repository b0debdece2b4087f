package cli

import (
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
	f := cmd.Flags()
	f.SortFlags = false
	file := f.StringP("file", "f", "", "read this `file` instead of standard input")
	f.StringVar(&request.InterfaceName, "interface", "", "the interface's `name`, such as Standard")
	f.StringVar(&request.OperationName, "operation", "", "the operation's `name`, such as create")
	f.StringVar(&node.Name, "node", "", "plan for the node of this `name`")
	f.StringVar(&node.Host, "host", "", "the node's `host`")
	f.StringVar(&relationship.Name, "relationship", "", "plan for the relationship of this `name`")
	f.StringVar(&relationship.Source, "source", "", "the relationship's source `node`")
	f.StringVar(&relationship.Target, "target", "", "the relationship's target `node`")
	f.StringVar(&relationship.SourceHost, "source-host", "", "the source's `host`")
	f.StringVar(&relationship.TargetHost, "target-host", "", "the target's `host`")
	plugins := f.StringSlice("plugins", nil, "the declared plugins; any other is refused")
	override := func(field **krmdv1.Value, name, usage string) {
		f.Func(name, usage, func(text string) (err error) {
			*field, err = a.yamlValue(cmd.Context(), text)
			return err
		})
	}
	override(&request.Configuration, "configuration", "a `YAML` mapping to merge over the configuration")
	override(&request.Inputs, "inputs", "a `YAML` mapping of inputs that replace the operation's")
	f.BoolVar(&request.YamlValues, "yaml-values", false, "parse configuration values as YAML")
	path := f.String("path", "", "where the operations are in the selected resources")
	selected := selectorFlags(f)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch hasNode, hasRelationship := proto.Size(node) > 0, proto.Size(relationship) > 0; {
		case hasNode && hasRelationship:
			return errors.New("give the flags of a node or of a relationship, not both")
		case hasNode:
			request.Actor = &krmdv1.Actor{Role: &krmdv1.Actor_Node{Node: node}}
		case hasRelationship:
			request.Actor = &krmdv1.Actor{Role: &krmdv1.Actor_Relationship{Relationship: relationship}}
		}
		if f.Changed("plugins") {
			request.DeclaredPlugins = &krmdv1.DeclaredPlugins{Names: *plugins}
		}
		var input source
		switch {
		case len(args) > 0 && *file+*path != "":
			return errors.New("give the operation as an argument, or use --file and --path")
		case len(args) > 0:
			input = source{path: "<argument>", text: args[0]}
		case *file != "":
			input, err = readSource(*file)
		default:
			input, err = a.readStdin()
		}
		if err != nil {
			return err
		}
		operation := client.Value(input.text)
		request.Source = &krmdv1.ParseOperationRequest_Operation{Operation: operation}
		if *path != "" {
			stored := &krmdv1.StoredOperations{ResourceList: client.YAML(input.text), Path: *path}
			stored.Selector, err = selected()
			request.Source = &krmdv1.ParseOperationRequest_Resources{Resources: stored}
		} else if len(args) == 0 || strings.HasPrefix(input.text, "{") {
			operation.Json, err = a.local.ToJSON(cmd.Context(), input.text)
		}
		if err != nil {
			return reword(err, input.place)
		}
		request.Strict = a.strict
		response, err := invoke(cmd.Context(), &a.remote, request, a.local.ParseOperation, (*client.Client).ParseOperation)
		if err != nil {
			return reword(err, input.place)
		}
		return a.printJSON(response)
	}
	return cmd
}
