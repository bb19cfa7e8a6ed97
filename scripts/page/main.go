// Command page builds the workshop as one HTML file. It needs only Go.
//
//	go run ./scripts/page scansh.html
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./scripts/page FILE")
		os.Exit(2)
	}
	if err := writePage(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "page:", err)
		os.Exit(1)
	}
}

func writePage(path string) error {
	module, err := goCommand("list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	wasm, err := buildShell()
	if err != nil {
		return err
	}
	goRoot, err := goCommand("env", "GOROOT")
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js")) // It must match the compiler.
	if err != nil {
		return err
	}
	page, err := assemble(os.DirFS(filepath.Join(module, "repl", "web", "page")), string(glue), wasm)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o666)
}

// goCommand runs the go tool for the browser, and returns what it prints.
func goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(printed)), nil
}

func buildShell() ([]byte, error) {
	dir, err := os.MkdirTemp("", "scansh-page")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "shell.wasm")
	if _, err := goCommand("build", "-trimpath", "-ldflags=-s -w", "-o", path, "scansh/repl/web/wasm"); err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return limitMemory(wasm)
}

// assemble fills in index.html.
func assemble(source fs.FS, glue string, wasm []byte) (string, error) {
	var failures []error
	join := func(names ...string) string {
		text, err := bundle(source, names...)
		failures = append(failures, err)
		return text
	}
	style, script := join("style.css", "picture.css"), join("main.js")
	page := strings.NewReplacer(
		"{{policy}}", policy(style, script),
		"{{style}}", style,
		"{{script}}", script,
		"{{shell worker}}", glue+join("workers/shell.js"),
		"{{loop worker}}", join("workers/loop.js"),
		"{{wasm}}", pack(wasm),
	).Replace(join("index.html"))
	return page, errors.Join(failures...)
}

// policy allows no request, and no script or style but the page's own. Workers inherit it.
func policy(style, script string) string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; worker-src blob:; " +
		"style-src " + hash(style) + "; script-src 'wasm-unsafe-eval' " + hash(script)
}

func pack(wasm []byte) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(wasm) // A bytes.Buffer cannot fail.
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}
