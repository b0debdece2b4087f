package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
)

// These are the ways to call krmd, as the caller names them.
const (
	inProcess = "process"
	overREST  = "REST"
	overGRPC  = "gRPC"
)

// contestant has done a task once, and is ready to repeat it.
type contestant struct {
	// result is the resulting data, as YAML or JSON.
	result string
	// repeat does the task for a while, and at least once. It returns the time that each one took.
	repeat func(turn time.Duration) ([]time.Duration, error)
	stop   func()
}

// entry starts a contestant.
type entry func() (*contestant, error)

// calling enters the caller with a request.
func (k *krmd) calling(way string, request proto.Message) entry {
	return func() (*contestant, error) {
		encoded, err := proto.Marshal(request)
		if err != nil {
			return nil, err
		}
		file := k.programs.Path("request")
		if err := os.WriteFile(file, encoded, 0o600); err != nil {
			return nil, err
		}
		address := k.server.HTTP
		if way == overGRPC {
			address = k.server.GRPC
		}
		method := strings.TrimSuffix(string(proto.MessageName(request).Name()), "Request")
		return startCaller(exec.Command(k.programs.Path("caller"), way, address, method, file))
	}
}

func startCaller(caller *exec.Cmd) (*contestant, error) {
	caller.Stderr = os.Stderr
	orders, err := caller.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := caller.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := caller.Start(); err != nil {
		return nil, err
	}
	reports := json.NewDecoder(stdout)
	repeat := func(turn time.Duration) (times []time.Duration, err error) {
		if _, err := fmt.Fprintln(orders, turn.Nanoseconds()); err != nil {
			return nil, err
		}
		err = reports.Decode(&times)
		return times, err
	}
	stop := func() {
		// If the caller has failed, it has said why.
		_ = orders.Close()
		_ = caller.Wait()
	}
	var answer string
	if err := reports.Decode(&answer); err != nil {
		stop()
		return nil, fmt.Errorf("the caller gave no answer: %w", err)
	}
	return &contestant{result: dataOf(answer), repeat: repeat, stop: stop}, nil
}

// dataOf returns the list in an answer, or else the values that Get has found, as an array.
func dataOf(body string) string {
	var answer struct {
		ResourceList json.RawMessage
		Matches      []struct{ Value json.RawMessage }
	}
	if err := json.Unmarshal([]byte(body), &answer); err != nil {
		return body
	}
	if answer.ResourceList != nil {
		var text string
		if json.Unmarshal(answer.ResourceList, &text) == nil {
			return text
		}
		return string(answer.ResourceList)
	}
	values := make([]string, len(answer.Matches))
	for i, match := range answer.Matches {
		values[i] = string(match.Value)
	}
	return "[" + strings.Join(values, ",") + "]"
}

// running enters a function of this process.
func running(once func() (string, error)) entry {
	repeat := func(turn time.Duration) (times []time.Duration, err error) {
		for begun := time.Now(); err == nil && time.Since(begun) < turn; {
			start := time.Now()
			_, err = once()
			times = append(times, time.Since(start))
		}
		return times, err
	}
	return func() (*contestant, error) {
		result, err := once()
		return &contestant{result: result, repeat: repeat, stop: func() {}}, err
	}
}

// executing enters a program that is started anew for each task, as its users do.
func executing(name string, args ...string) entry {
	return running(func() (string, error) {
		text, err := output(exec.Command(name, args...))
		return string(text), err
	})
}
