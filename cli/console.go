package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"mcploupe/app/output"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// console is where a command reads and writes.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	out            *bufio.Writer
	json           bool
	format         resultFormat

	// server and secrets are set once the command knows its target.
	server  target.Target
	secrets secret.Set
	// store is the file of --capture while the command is connected, or nil.
	store *capture.Store

	// mu guards stderr, which progress and questions write to from other goroutines.
	mu       sync.Mutex
	barShown bool
}

func newConsole(stdin io.Reader, stdout, stderr io.Writer) *console {
	return &console{stdin: stdin, stdout: stdout, stderr: stderr, out: bufio.NewWriter(stdout)}
}

// setTarget records the server, whose secrets are masked in all output from then on.
func (c *console) setTarget(server target.Target) {
	c.server = server
	c.secrets = server.Secrets()
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

type color string

const (
	plain  color = ""
	bold   color = "1"
	dim    color = "2"
	red    color = "31"
	green  color = "32"
	yellow color = "33"
)

// paint masks secrets, escapes control characters, and adds color on a terminal.
func (c *console) paint(stream io.Writer, color color, text string) string {
	text = human.Harmless(c.secrets.Text(text))
	if color == plain || !isTerminal(stream) || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// print writes to stdout. A failure to write is found when the buffer is flushed.
func (c *console) print(color color, text string) {
	_, _ = c.out.WriteString(c.paint(c.stdout, color, text))
}

func (c *console) println(color color, text string) {
	c.print(color, strings.TrimSuffix(text, "\n"))
	c.print(plain, "\n")
}

// printRaw writes JSON unchanged.
func (c *console) printRaw(raw []byte) {
	_, _ = c.out.Write(raw)
	_ = c.out.WriteByte('\n')
}

// printJSON writes a result unchanged with --json, and indented otherwise.
func (c *console) printJSON(raw []byte) {
	if c.json {
		c.printRaw(raw)
	} else {
		c.println(plain, string(rawjson.Indent(raw)))
	}
}

// terminalBlocks leaves masking to paint.
var terminalBlocks = output.Builder{TextOnly: true}

// printBlocks writes text as it is, so that it can be piped, and a label for each other block.
func (c *console) printBlocks(blocks []output.Block) {
	for _, warning := range output.Warnings(blocks) {
		c.warn(warning)
	}
	for _, block := range blocks {
		if block.Text == nil || block.Link != "" {
			c.println(dim, strings.TrimSpace("["+block.Label+"] "+block.Remark))
		}
		if block.Text != nil {
			c.println(plain, string(block.Text.Text))
		}
	}
}

// printErr writes to stderr, in place of any progress bar.
func (c *console) printErr(color color, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.barShown {
		_, _ = io.WriteString(c.stderr, "\r\x1b[K")
		c.barShown = false
	}
	_, _ = io.WriteString(c.stderr, c.paint(c.stderr, color, text))
}

func (c *console) warn(text string) { c.printErr(yellow, "warning: "+text+"\n") }

func (c *console) cacheHint(hint string) {
	if hint != "" && !c.json {
		c.printErr(dim, "Cache: "+hint+".\n")
	}
}

// progress asks for progress, which keeps a long call alive, and draws it on a terminal.
func (c *console) progress() client.CallOption {
	if c.json || !isTerminal(c.stderr) {
		return client.OnProgress(func(schema.Progress) {})
	}
	return client.OnProgress(func(progress schema.Progress) {
		bar := fmt.Sprint(progress.Progress)
		if progress.Total > 0 {
			bar = progressBar(progress.Progress / progress.Total)
		}
		c.showBar(bar + " " + human.Line(progress.Message, 40))
	})
}

func progressBar(share float64) string {
	const width = 24
	share = min(max(share, 0), 1)
	return fmt.Sprintf("[%-*s] %3.0f%%", width, strings.Repeat("=", int(share*width)), 100*share)
}

// showBar writes a line to stderr that the next output there replaces.
func (c *console) showBar(line string) {
	c.printErr(dim, line)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.barShown = true
}
