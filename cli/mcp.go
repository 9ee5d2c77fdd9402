package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/agent"
	"mcploupe/app/config"
	"mcploupe/app/taplink"
	"mcploupe/app/target"
	"mcploupe/core/proxy"
	"mcploupe/core/transport"
	"mcploupe/internal/core/tracer"
)

// nestedVariable is set for the servers of a configuration file, one of which may be a script that runs this command.
const nestedVariable = "MCPLOUPE_MCP_NESTED"

// mcpRun is one run of the command.
type mcpRun struct {
	console                *console
	flags                  targetFlags
	listeners, capturePath string
}

func mcpCommand(console *console) *cobra.Command {
	run := &mcpRun{console: console}
	cmd := &cobra.Command{
		Use:   "mcp [--trace] [--listeners FILE] TARGET",
		Short: "Serve the debugger as an MCP server on stdio, for a coding agent",
		Long: `Serve the debugger as an MCP server on stdio, for a coding agent.

Its tools are list, call, read, restart, check and log. They reach only the
TARGET, or with --config and no --server, every enabled server in that file.
The traffic appears live in the window, where you can set breakpoints.`,
		Example:               "  mcploupe mcp --trace -- python server.py\n  mcploupe mcp --config .mcp.json",
		DisableFlagsInUseLine: true,
	}
	run.flags.register(cmd)
	cmd.Flags().StringVar(&run.capturePath, "capture", "", captureUsage)
	cmd.Flags().Lookup("listeners").Usage = listenersUsage
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		run.listeners = run.flags.settings.Listeners
		run.flags.settings.Listeners = ""
		servers, err := run.servers(cmd, args)
		if err != nil {
			return err
		}
		if len(servers) > 1 && run.capturePath != "" {
			return usage(cmd, "--capture records one server; choose it with --server")
		}
		debugger := agent.New(servers)
		// Several servers would crowd the window's side bar, so each appears at its first use.
		if len(servers) == 1 {
			console.setTarget(servers[0].Target)
			if err := debugger.Open(); err != nil {
				return err
			}
		}
		return debugger.Serve(cmd.Context(), console.stdin, console.stdout)
	}
	return cmd
}

// servers returns those that the command line names.
func (r *mcpRun) servers(cmd *cobra.Command, args []string) ([]agent.Server, error) {
	flags := &r.flags
	if flags.config != "" && os.Getenv(nestedVariable) != "" {
		return nil, errors.New("this is `mcploupe mcp --config` itself, which does not start under another; use another server")
	}
	if flags.config == "" || flags.server != "" || flags.settings.Demo || len(args) > 0 {
		server, err := flags.target(cmd, args, 0)
		if err != nil {
			return nil, err
		}
		return []agent.Server{r.server(cmd, cmp.Or(flags.server, server.Name()), server)}, nil
	}

	file := config.Load(flags.config)
	if file.Err != nil {
		return nil, file.Err
	}
	var servers []agent.Server
	for _, entry := range file.Entries {
		if !entry.Disabled && !isMCPCommand(entry.Target) {
			servers = append(servers, r.configured(cmd, file, entry))
		}
	}
	if len(servers) == 0 {
		return nil, fmt.Errorf("%s has no enabled server besides `mcploupe mcp` itself; add the server to debug", file.Path)
	}
	return servers, nil
}

// configured returns one of a file's servers. An entry that cannot be used fails only the calls that name it.
func (r *mcpRun) configured(cmd *cobra.Command, file config.File, entry config.Entry) agent.Server {
	flags := r.flags
	flags.settings.Trace = flags.settings.Trace && entry.Target.Command != ""
	server := entry.Target
	err := file.Explain(entry.Name, entry.Err)
	if err == nil {
		server, err = flags.resolve(cmd, server)
	}
	configured := r.server(cmd, entry.Name, server)
	if err != nil {
		configured.Open = func(func()) (agent.Link, error) { return agent.Link{}, err }
	}
	return configured
}

// isMCPCommand reports whether a server is `mcploupe mcp`.
func isMCPCommand(server target.Target) bool {
	program := strings.TrimSuffix(filepath.Base(server.Command), ".exe")
	self, _ := os.Executable() // without it the name decides
	isOurs := program == "mcploupe" || program == "mcploupe-cli" || sameFile(server.Command, self)
	return isOurs && len(server.Args) > 0 && server.Args[0] == "mcp"
}

func (r *mcpRun) server(cmd *cobra.Command, name string, server target.Target) agent.Server {
	// Code that does not start fails the same way each time.
	if server.Command != "" && !cmd.Flags().Changed("retries") {
		server.Retries = 0
	}
	// Each server has its own secrets, and none may use our stdin or stdout.
	console := newConsole(strings.NewReader(""), io.Discard, r.console.stderr)
	console.setTarget(server)
	tap := &tapRun{console: console, listeners: r.listeners, capturePath: r.capturePath}
	open := func(restart func()) (agent.Link, error) { return r.open(tap, name, restart) }
	return agent.Server{Name: name, Target: server, Secrets: console.secrets, Open: open}
}

// open sets up the capture, listeners and tracing as a tap has them, and shows the server in the window.
func (r *mcpRun) open(tap *tapRun, name string, restart func()) (agent.Link, error) {
	recording, err := tap.startRecording()
	if err != nil {
		return agent.Link{}, err
	}
	via, traced, err := r.transport(tap, recording)
	if err != nil {
		recording.stop()
		return agent.Link{}, err
	}
	unregister := recording.register(taplink.Info{Name: name, Agent: true, Restart: func() error {
		restart()
		return nil // the capture shows a failure
	}})
	link := agent.Link{Transport: proxy.Transport(via, &tap.table), Store: recording.store}
	if traced != nil {
		link.TraceWarnings = traced.Warnings
	}
	link.Close = func() {
		if traced != nil {
			traced.Close()
		}
		unregister()
		recording.stop()
	}
	return link, nil
}

// transport also returns the tracer that it started, if any.
func (r *mcpRun) transport(tap *tapRun, recording recording) (transport.Transport, *tracer.Tracer, error) {
	if tap.server.Demo {
		self, err := os.Executable()
		return transport.Stdio{Command: self, Args: []string{"serve"}}, nil, err
	}
	via, _, err := tap.server.Open(tap.signIn(recording.store, false))
	command, isCommand := via.(transport.Stdio)
	if !isCommand {
		return via, nil, err
	}
	if r.flags.config != "" {
		command.Env = append(slices.Clone(command.Env), nestedVariable+"=1")
	}
	if !tap.server.Trace {
		return command, nil, nil
	}
	traced, err := tracer.Start(&tap.table, recording.store)
	if err != nil {
		return nil, nil, err
	}
	return traced.Transport(command), traced, nil
}
