// Package playground serves a page on which people try the REST API.
package playground

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

//go:embed page
var page embed.FS

// policy lets the page load its own files and call its own server. Trusted
// types make the browser refuse any string that a script would turn into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the page at "/" to browsers, and its files under "/playground/".
// Every other request goes to api. The files hold nothing private, so they need no token.
func Handler(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			w.Header().Add("Vary", "Accept")
		}
		name := fileFor(r)
		if name == "" {
			api.ServeHTTP(w, r)
			return
		}
		content, err := fs.ReadFile(page, "page/"+name)
		if err != nil {
			api.ServeHTTP(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Type", mediaType(name))
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Referrer-Policy", "no-referrer")
		// After an upgrade, a cached file might not fit the others.
		header.Set("Cache-Control", "no-cache")
		_, _ = w.Write(content) //nolint:gosec // The content is an embedded file, and holds nothing from the request.
	})
}

// fileFor returns the name of the file that a request asks for, or "" if the request is for the API.
func fileFor(r *http.Request) string {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return ""
	}
	if r.URL.Path == "/" && strings.Contains(r.Header.Get("Accept"), "text/html") {
		return "index.html"
	}
	// The page's links are relative to "/", so it would not work from anywhere else.
	name, isFile := strings.CutPrefix(r.URL.Path, "/playground/")
	if !isFile || name == "index.html" {
		return ""
	}
	return name
}

// mediaType does not ask package mime, whose answers depend on the machine's settings.
func mediaType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return "application/octet-stream"
}
