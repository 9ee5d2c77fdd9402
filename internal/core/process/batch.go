package process

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

const (
	// batchOperators are the characters that cmd.exe acts on, unless they are between quotes.
	batchOperators = "&|<>^()"
	// maxBatchLine is the longest command line that cmd.exe takes.
	maxBatchLine = 8191
	// literalPercent is a percent sign and then an empty part of %cd%, so that it cannot start a variable's name.
	// cmd.exe has no escape for one. Rust's standard library does the same.
	literalPercent = "%%cd:~,%"
)

// IsBatchFile reports whether Windows would run a program with cmd.exe. Windows ignores trailing dots and spaces.
func IsBatchFile(program string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(program, ". ")))
	return extension == ".cmd" || extension == ".bat"
}

// batchLine returns the arguments with which cmd.exe runs a batch file, such as npx.cmd.
// Package exec quotes for other programs only, so cmd.exe would run parts of an argument (golang/go#17149).
func batchLine(script string, args []string) (string, error) {
	refuse := func(reason string) error {
		return fmt.Errorf("%s is a batch file, which cannot be given %s. "+
			"Start the program that it runs instead, such as node.exe", filepath.Base(script), reason)
	}
	words := []string{`"` + script + `"`}
	quotes := 0
	for i, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", refuse(fmt.Sprintf("the line break in argument %d", i+1))
		}
		// cmd.exe does not know \" as an escape, so such a quote ends the protection of what follows it.
		exposed := quotes%2 == 1 || strings.Contains(arg, `"`)
		if at := strings.IndexAny(arg, batchOperators); exposed && at >= 0 {
			return "", refuse(fmt.Sprintf("the %c in argument %d safely together with a double quote", arg[at], i+1))
		}
		quotes += strings.Count(arg, `"`)
		words = append(words, quoteForBatch(arg))
	}
	command := strings.ReplaceAll(strings.Join(words, " "), "%", literalPercent)
	// No AutoRun commands, no expansion of !NAME!, and only the outer quotes are removed.
	line := `/d /e:on /v:off /s /c "` + command + `"`
	if len(utf16.Encode([]rune(line))) > maxBatchLine {
		return "", refuse(fmt.Sprintf("a command line of more than %d characters", maxBatchLine))
	}
	return line, nil
}

// quoteForBatch quotes an argument for cmd.exe, and for the program to which the batch file passes it.
func quoteForBatch(arg string) string {
	if arg != "" && !strings.ContainsFunc(arg, needsBatchQuotes) {
		return arg
	}
	var quoted strings.Builder
	quoted.WriteByte('"')
	backslashes := 0 // those before a quote are doubled
	for _, char := range arg {
		if char == '"' {
			quoted.WriteString(strings.Repeat(`\`, backslashes+1))
		}
		quoted.WriteRune(char)
		if char == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	return quoted.String() + strings.Repeat(`\`, backslashes) + `"`
}

func needsBatchQuotes(char rune) bool {
	return char <= ' ' || char > '~' || strings.ContainsRune(batchOperators+`"%!,;=`, char)
}
