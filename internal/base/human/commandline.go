package human

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// CommandLine joins words for a POSIX shell, or on Windows for PowerShell. It uses single quotes, because
// JSON with a backslash before each punctuation mark is unreadable.
func CommandLine(words ...string) string {
	if runtime.GOOS == "windows" {
		return joinQuoted(words, quoteForPowerShell)
	}
	return joinQuoted(words, quoteForPOSIX)
}

// SplitCommandLine is the reverse of CommandLine. It also reads double quotes, and expands nothing.
func SplitCommandLine(line string) ([]string, error) {
	if runtime.GOOS == "windows" {
		return splitForWindows(line)
	}
	return shellquote.Split(line)
}

func joinQuoted(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func quoteForPOSIX(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// singleQuotes all start and end a string in PowerShell. Inside one, each is written twice.
const singleQuotes = "'‘’‚‛"

func quoteForPowerShell(word string) string {
	const plain = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:./\-`
	isSplat := strings.HasPrefix(word, "@") && !strings.Contains(word, "/")
	if word != "" && strings.Trim(word, plain) == "" && !isSplat && word != "--%" {
		return word
	}
	for _, quote := range strings.Split(singleQuotes, "") {
		word = strings.ReplaceAll(word, quote, quote+quote)
	}
	return "'" + word + "'"
}

// splitForWindows splits a line in which a backslash is part of a path, and never an escape.
func splitForWindows(line string) (words []string, err error) {
	const spaces = " \t\r\n"
	for line = strings.TrimLeft(line, spaces); line != ""; line = strings.TrimLeft(line, spaces) {
		var word strings.Builder
		for line != "" && !strings.Contains(spaces, line[:1]) {
			piece := line[:1]
			rest := line[1:]
			if piece == `'` || piece == `"` {
				piece, rest, err = cutQuoted(rest, piece)
			}
			if err != nil {
				return nil, err
			}
			word.WriteString(piece)
			line = rest
		}
		words = append(words, word.String())
	}
	return words, nil
}

// cutQuoted reads up to the closing quote. A quote that is written twice stands for itself.
func cutQuoted(line, quote string) (text, rest string, err error) {
	text, rest, closed := strings.Cut(line, quote)
	for closed && strings.HasPrefix(rest, quote) {
		var more string
		more, rest, closed = strings.Cut(rest[1:], quote)
		text += quote + more
	}
	if !closed && quote == "'" {
		return "", "", shellquote.UnterminatedSingleQuoteError
	}
	if !closed {
		return "", "", shellquote.UnterminatedDoubleQuoteError
	}
	if quote == "'" {
		for _, curly := range strings.Split(singleQuotes, "")[1:] {
			text = strings.ReplaceAll(text, curly+curly, curly)
		}
	}
	return text, rest, nil
}

// QuoteArgument is strconv.Quote for what may be a path: on Windows, backslashes are not doubled.
func QuoteArgument(word string) string {
	if runtime.GOOS == "windows" {
		return strings.ReplaceAll(strconv.Quote(word), `\\`, `\`)
	}
	return strconv.Quote(word)
}
