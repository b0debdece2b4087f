// Command caller makes one call to krmd again and again, and times it. It is a process of its own, so that
// it shares no heap with the other contestant.
//
//	caller process|REST|gRPC ADDRESS METHOD REQUEST_FILE
//
// It first writes the answer as a JSON string. For each number of nanoseconds that it
// then reads, it repeats the call for that long, and writes the times as a JSON array.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// call makes the call once. It returns a function that gives the answer as JSON, so that converting it is not timed.
type call func() (answer func() []byte, err error)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "caller:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 4 {
		return errors.New("expected a way, an address, a method and a file")
	}
	request, err := os.ReadFile(args[3])
	if err != nil {
		return err
	}
	once, err := prepare(args[0], args[1], args[2], request)
	if err != nil {
		return err
	}
	answer, err := once()
	if err != nil {
		return err
	}
	orders, reports := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if err := reports.Encode(string(answer())); err != nil {
		return err
	}
	for orders.More() {
		var turn time.Duration
		if err := orders.Decode(&turn); err != nil {
			return err
		}
		var times []time.Duration
		for begun := time.Now(); time.Since(begun) < turn; {
			start := time.Now()
			if _, err := once(); err != nil {
				return err
			}
			times = append(times, time.Since(start))
		}
		if err := reports.Encode(times); err != nil {
			return err
		}
	}
	return nil
}

func prepare(way, address, method string, encoded []byte) (call, error) {
	local := reflect.ValueOf(service.New(service.Limits{})).MethodByName(method)
	request := reflect.New(local.Type().In(1).Elem()).Interface().(proto.Message)
	if err := proto.Unmarshal(encoded, request); err != nil {
		return nil, err
	}
	switch way {
	case "REST":
		return posting("http://"+address+"/v1/"+strings.ToLower(method), restjson.Marshal(request)), nil
	case "gRPC":
		c, err := client.Dial(address)
		if err != nil {
			return nil, err
		}
		return invoking(reflect.ValueOf(c).MethodByName(method), request), nil
	}
	return invoking(local, request), nil
}

// invoking calls a method of the service or of the client, which have the same signatures.
func invoking(method reflect.Value, request proto.Message) call {
	args := []reflect.Value{reflect.ValueOf(context.Background()), reflect.ValueOf(request)}
	return func() (func() []byte, error) {
		results := method.Call(args)
		err, _ := reflect.TypeAssert[error](results[1])
		return func() []byte { return restjson.Marshal(results[0].Interface().(proto.Message)) }, err
	}
}

func posting(url string, body []byte) call {
	plain := &http.Client{Transport: &http.Transport{DisableCompression: true}}
	var answer bytes.Buffer
	return func() (func() []byte, error) {
		response, err := plain.Post(url, "application/json", bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		answer.Reset()
		if _, err := io.Copy(&answer, response.Body); err != nil {
			return nil, err
		}
		if response.StatusCode != http.StatusOK {
			return nil, errors.New(answer.String())
		}
		return answer.Bytes, nil
	}
}
