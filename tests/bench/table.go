package main

import (
	"fmt"
	"regexp"
	"strings"
)

// table is measured while it is printed.
type table struct {
	title   string
	columns []string
	rows    []row
}

type row struct {
	name string
	// measure returns the cell in a column.
	measure func(column int) (string, error)
}

// print measures the cells whose names match, and leaves out the rows that have none.
func (t table) print(only *regexp.Regexp) error {
	head := fmt.Sprintf("\n| %s | %s |\n|---|%s\n", t.title, strings.Join(t.columns, " | "), strings.Repeat("--:|", len(t.columns)))
	for _, r := range t.rows {
		var cells []string
		measured := false
		for i, column := range t.columns {
			name := t.title + ": " + r.name + ": " + column
			if !only.MatchString(name) {
				cells = append(cells, "–")
				continue
			}
			cell, err := r.measure(i)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			cells = append(cells, cell)
			measured = true
		}
		if measured {
			fmt.Printf("%s| %s | %s |\n", head, r.name, strings.Join(cells, " | "))
			head = ""
		}
	}
	return nil
}
