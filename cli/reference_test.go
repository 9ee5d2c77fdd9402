package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcploupe/internal/dev/mcptest"
)

const (
	referencePath = "../docs/command-reference.md"
	regenerate    = "go test ./cli -run TestCommandReference -update"
)

var update = flag.Bool("update", false, "rewrite docs/command-reference.md")

func TestCommandReference(t *testing.T) {
	want := commandReference()
	if *update {
		mcptest.Equal(t, "writing the reference", os.WriteFile(referencePath, []byte(want), 0o644), nil)
	}
	got := string(mcptest.Must(os.ReadFile(referencePath)))
	if strings.ReplaceAll(got, "\r\n", "\n") != want {
		t.Errorf("docs/command-reference.md is stale. To regenerate it, run:\n\t%s", regenerate)
	}
}

// flagGroup is a set of flags that many commands share, and that the reference lists once.
type flagGroup struct {
	title string
	flags *pflag.FlagSet
}

func sharedFlags(root *cobra.Command) []flagGroup {
	var withTarget, withConnect cobra.Command
	new(targetFlags).register(&withTarget)
	new(connectFlags).register(&withConnect)
	return []flagGroup{
		{"Global flags", root.PersistentFlags()},
		{"Target flags", withTarget.Flags()},
		{"Client flags", without(withConnect.Flags(), withTarget.Flags())},
	}
}

// without returns the flags that shared does not have with the same help.
func without(flags, shared *pflag.FlagSet) *pflag.FlagSet {
	rest := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.VisitAll(func(own *pflag.Flag) {
		if other := shared.Lookup(own.Name); other == nil || other.Usage != own.Usage {
			rest.AddFlag(own)
		}
	})
	return rest
}

func commandReference() string {
	root := newRoot(newConsole(nil, nil, nil), func(context.Context, Launch) error { return nil })
	root.InitDefaultCompletionCmd()
	groups := sharedFlags(root)

	var page strings.Builder
	fmt.Fprintf(&page, "# Command reference\n\n<!-- Generated from the commands. Do not edit; run: %s -->\n\n", regenerate)
	page.WriteString("See [Commands](commands.md) for JSON output and exit statuses.\n\n| command | purpose |\n|---|---|\n")
	for _, cmd := range root.Commands() {
		fmt.Fprintf(&page, "| [`%s`](#mcploupe-%[1]s) | %s |\n", cmd.Name(), cmd.Short)
	}
	for _, cmd := range slices.Concat([]*cobra.Command{root}, root.Commands()) {
		writeCommand(&page, cmd, groups)
	}
	for _, group := range groups {
		fmt.Fprintf(&page, "\n## %s\n", group.title)
		writeFlags(&page, group.flags)
	}
	return page.String()
}

func writeCommand(page *strings.Builder, cmd *cobra.Command, groups []flagGroup) {
	help := []string{"Usage: " + cmd.UseLine(), strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short))}
	if cmd.HasParent() && cmd.HasSubCommands() {
		var names []string
		for _, child := range cmd.Commands() {
			names = append(names, child.Name())
		}
		help[0] += " " + strings.Join(names, "|")
	}
	if cmd.Example != "" {
		help = append(help, "Examples:\n"+cmd.Example)
	}
	fmt.Fprintf(page, "\n## %s\n\n```\n%s\n```\n", cmd.CommandPath(), strings.Join(help, "\n\n"))

	own := cmd.LocalFlags()
	var links []string
	for _, group := range groups {
		if link, ok := group.linkFor(cmd); ok {
			links = append(links, link)
			own = without(own, group.flags)
		}
	}
	writeFlags(page, own)
	fmt.Fprintf(page, "\nTakes the %s.\n", strings.Join(links, ", and the "))
}

// linkFor returns a link to the group if cmd has all its flags, and names those that cmd hides.
func (g flagGroup) linkFor(cmd *cobra.Command) (link string, ok bool) {
	ok = true
	var hidden []string
	g.flags.VisitAll(func(shared *pflag.Flag) {
		if own := cmd.Flag(shared.Name); own == nil {
			ok = false
		} else if own.Hidden {
			hidden = append(hidden, "`--"+own.Name+"`")
		}
	})
	title := strings.ToLower(g.title)
	link = fmt.Sprintf("[%s](#%s)", title, strings.ReplaceAll(title, " ", "-"))
	if hidden != nil {
		link += " except " + strings.Join(hidden, ", ")
	}
	return link, ok
}

func writeFlags(page *strings.Builder, flags *pflag.FlagSet) {
	if !flags.HasAvailableFlags() {
		return
	}
	page.WriteString("\n| flag | meaning |\n|---|---|\n")
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, meaning := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "[]"}, f.DefValue) {
			meaning += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(page, "| `%s` | %s |\n", name, meaning)
	})
}
