package adapters

import (
	"path/filepath"
	"regexp"
	"strings"
)

// runtimes matches the programs and script names that start each language's servers.
var runtimes = []struct {
	language string
	word     *regexp.Regexp
}{
	{"php", regexp.MustCompile(`^(php[\d.]*|php-fpm[\d.]*|composer|symfony|.*\.php|.*\.phar)$`)},
	{"python", regexp.MustCompile(`^(python[\d.]*|py|uvx?|pipx|poetry|pdm|hatch|fastmcp|uvicorn|.*\.py)$`)},
	{"node", regexp.MustCompile(`^(node|npx|npm|pnpm|pnpx|yarn|tsx|ts-node|.*\.[cm]?[jt]s)$`)},
	{"go", regexp.MustCompile(`^(go|.*\.go)$`)},
}

// LanguageOf guesses a server's language from its command. It returns "" if the command gives no hint.
func LanguageOf(command string, args []string) string {
	for _, word := range append([]string{command}, args...) {
		name := strings.ToLower(filepath.Base(word))
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
		for _, known := range runtimes {
			if known.word.MatchString(name) {
				return known.language
			}
		}
	}
	return ""
}

// Title is the name of a language as people write it.
func Title(language string) string {
	switch language {
	case "php":
		return "PHP"
	case "python":
		return "Python"
	case "node":
		return "Node"
	case "go":
		return "Go"
	}
	return language
}
