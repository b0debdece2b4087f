package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"path"
	"strconv"
)

// lifeOf returns the row that says which releases serve a kind in the version of a package, or "" if all do.
func lifeOf(pkg *sourcePackage, kind string) string {
	// A method returns a major and a minor release, or a group, a version and a kind.
	literal := func(method string, position int) string {
		if literals := pkg.lifecycle[kind+".APILifecycle"+method]; position < len(literals) {
			return literals[position]
		}
		return ""
	}
	first, removed := literal("Introduced", 1), literal("Removed", 1)
	if pkg.types[kind].hasMarker("+kubebuilder:skipversion") {
		removed = "1"
	}
	if first == "" && removed == "" {
		return ""
	}
	successor, _ := strconv.Unquote(literal("Replacement", 0))
	return lifeRow(*pkg.group, path.Base(pkg.ImportPath), kind, cmp.Or(first, "0"), cmp.Or(removed, "0"), cmp.Or(successor, *pkg.group))
}

func lifeRow(group, version, kind, first, removed, successor string) string {
	return fmt.Sprintf("life %s/%s/%s %s %s %s/", group, version, kind, first, removed, successor)
}

// livesOfDeletedTypes is for the versions that manifests still have, but the source no longer. The figures are those of Kubernetes' guide to deprecated APIs.
func livesOfDeletedTypes() []string {
	return []string{
		lifeRow("autoscaling", "v2beta1", "HorizontalPodAutoscaler", "8", "25", "autoscaling"),
		lifeRow("autoscaling", "v2beta2", "HorizontalPodAutoscaler", "12", "26", "autoscaling"),
		lifeRow("extensions", "v1beta1", "PodSecurityPolicy", "3", "16", "policy"),
		lifeRow("policy", "v1beta1", "PodSecurityPolicy", "10", "25", "policy"),
	}
}

// literalsIn returns the numbers and strings in a function, as they are spelled.
func literalsIn(function *ast.FuncDecl) []string {
	var literals []string
	for node := range ast.Preorder(function) {
		if literal, ok := node.(*ast.BasicLit); ok {
			literals = append(literals, literal.Value)
		}
	}
	return literals
}
