// Package editor opens a file:line in the user's editor.
package editor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/core/process"
)

// commands are how well-known editors open a line, in the order in which they are suggested.
var commands = []string{
	"code --goto {file}:{line}",
	"cursor --goto {file}:{line}",
	"zed {file}:{line}",
	"subl {file}:{line}",
	"phpstorm --line {line} {file}",
	"pycharm --line {line} {file}",
	"goland --line {line} {file}",
	"webstorm --line {line} {file}",
	"idea --line {line} {file}",
	"gvim +{line} {file}",
	"emacsclient --no-wait +{line} {file}",
	"kate --line {line} {file}",
	"gedit +{line} {file}",
}

// Suggest returns the command of the first known editor that is installed, or else an example.
func Suggest() string {
	for _, command := range commands {
		if _, err := exec.LookPath(strings.Fields(command)[0]); err == nil {
			return command
		}
	}
	return commands[0]
}

// ShortName returns a source without its folders, such as "server.py:12".
func ShortName(source string) string {
	return source[strings.LastIndexAny(source, `/\`)+1:]
}

// Command returns the process that opens a source, which is a file:line.
// A server names the source, so it must be an existing file, and only ever becomes part of one argument.
func Command(template, source string) (*exec.Cmd, error) {
	file, line, err := parseSource(source)
	if err != nil {
		return nil, err
	}
	words, err := human.SplitCommandLine(template)
	if err != nil || len(words) < 2 || strings.Contains(words[0], "{") || !strings.Contains(template, "{file}") {
		return nil, errors.New("the editor command must be a program and its arguments, with {file} in one of them")
	}
	program, err := exec.LookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("the editor %s was not found", words[0])
	}
	// A batch file may expand its arguments again, and the path is a server's text.
	if process.IsBatchFile(program) && strings.ContainsAny(file, `&|<>^%!"`) {
		return nil, fmt.Errorf("%s is a batch file, which would run part of the path %s as a command", words[0], file)
	}
	fill := strings.NewReplacer("{file}", file, "{line}", strconv.Itoa(line))
	var args []string
	for _, word := range words[1:] {
		args = append(args, fill.Replace(word))
	}
	return process.Command(program, args...)
}

func parseSource(source string) (file string, line int, err error) {
	colon := strings.LastIndexByte(source, ':')
	line, err = strconv.Atoi(source[colon+1:])
	if colon < 0 || err != nil || line < 1 {
		return "", 0, fmt.Errorf("%s is not a file and a line", human.QuoteArgument(source))
	}
	file = source[:colon]
	// An absolute path cannot be taken for an option, and a network path is not touched.
	if !filepath.IsAbs(file) || strings.HasPrefix(filepath.ToSlash(file), "//") {
		return "", 0, fmt.Errorf("the full path of %s is not known", file)
	}
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return "", 0, fmt.Errorf("%s is not a file on this computer", file)
	}
	return file, line, nil
}

// Open starts the editor, and does not wait for it.
func Open(template, source string) error {
	command, err := Command(template, source)
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }() // the editor may outlive us, and its status says nothing of the file
	return nil
}
