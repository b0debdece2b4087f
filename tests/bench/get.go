package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
)

const imagePath = "..image"

func (in input) document() *krmdv1.Document {
	if in.format == "json" {
		return client.JSON(in.text)
	}
	return client.YAML(in.text)
}

// valuesOf returns the values of an answer from Get as a JSON array.
func valuesOf(body string) string {
	var answer struct {
		Matches []struct{ Value json.RawMessage }
	}
	if err := json.Unmarshal([]byte(body), &answer); err != nil {
		return err.Error()
	}
	values := make([]string, len(answer.Matches))
	for i, match := range answer.Matches {
		values[i] = string(match.Value)
	}
	return "[" + strings.Join(values, ",") + "]"
}

// compareGet lists all images over REST and with yq.
func (b *bench) compareGet(in input) error {
	file := b.programs.Path("input")
	if err := os.WriteFile(file, []byte(in.text), 0o600); err != nil {
		return err
	}
	body := restjson.Marshal(&krmdv1.GetRequest{ResourceList: in.document(), Path: imagePath})
	contestants := []contestant{
		func() (func() string, error) {
			answer, err := b.post("/v1/get", body)
			return func() string { return valuesOf(answer) }, err
		},
		process("yq", "-p", in.format, "-o", "json", `[.. | select(key == "image")]`, file),
	}
	if _, err := agree(contestants, false, 0); err != nil {
		return err
	}
	times, err := race(contestants, 5)
	if err == nil {
		fmt.Printf("| %s %s | get %s | – | %.3g | – | – | – | – | %.0f | – |\n", in.name, strings.ToUpper(in.format), imagePath, times[0], times[1]/times[0])
	}
	return err
}

// growthOfGet is a row for the table of growth.
func (b *bench) growthOfGet() error {
	return b.printGrowth("get "+imagePath, func(list *krmdv1.Document) error {
		_, err := b.service.Get(context.Background(), &krmdv1.GetRequest{ResourceList: list, Path: imagePath})
		return err
	})
}
