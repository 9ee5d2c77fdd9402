package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/config"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// jsonServer must stay compatible, since scripts depend on it.
type jsonServer struct {
	Name      string            `json:"name"`
	Transport string            `json:"transport"`
	Command   string            `json:"command,omitzero"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Dir       string            `json:"cwd,omitzero"`
	URL       string            `json:"url,omitzero"`
	Headers   map[string]string `json:"headers,omitempty"`
	Disabled  bool              `json:"disabled,omitzero"`
	File      string            `json:"file,omitzero"`
	Client    string            `json:"client,omitzero"`
}

func serversCommand(console *console) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:                   "servers [--config FILE]",
		Short:                 "List the servers in other clients' configuration files",
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().StringVar(&path, "config", "", "read only this `file`, instead of searching the known locations")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return usage(cmd, fmt.Sprintf("unexpected argument %s; to read a file, use --config", human.QuoteArgument(args[0])))
		}
		if !cmd.Flags().Changed("config") {
			listServers(console, config.Find(), true)
			return nil
		}
		file := config.Load(path)
		if file.Err == nil {
			listServers(console, []config.File{file}, false)
		}
		return file.Err
	}
	return cmd
}

func listServers(console *console, files []config.File, found bool) {
	servers := []jsonServer{}
	for _, file := range files {
		if file.Err != nil {
			console.warn(file.Err.Error())
		} else if found && !console.json {
			console.println(dim, strings.TrimPrefix(file.Client+": ", ": ")+file.Path)
		}
		for _, entry := range file.Entries {
			reportEntry(console, file, entry)
			if entry.Err != nil {
				continue
			}
			entry.Target.Args = entry.Target.RequiredArgs()
			server := describeServer(entry)
			if found {
				server.File = file.Path
				server.Client = file.Client
			}
			servers = append(servers, server)
			if !console.json {
				printServer(console, entry)
			}
		}
	}
	if len(servers) == 0 {
		console.warn("no servers were found")
	}
	if console.json {
		console.printRaw(rawjson.Set(nil, rawjson.MustEncode(servers), "servers"))
	}
}

// reportEntry says why an entry is not listed, or what of it is passed over.
func reportEntry(console *console, file config.File, entry config.Entry) {
	switch err := file.Explain(entry.Name, entry.Err); {
	case errors.Is(err, config.ErrInExtension):
		console.printErr(dim, "note: "+err.Error()+"\n")
	case err != nil:
		console.warn(err.Error())
	default:
		for _, warning := range entry.Target.Origin.Warnings {
			console.warn(file.Explain(entry.Name, errors.New(warning)).Error())
		}
	}
}

func describeServer(entry config.Entry) jsonServer {
	t := entry.Target
	server := jsonServer{
		Name: entry.Name, Transport: "stdio", Disabled: entry.Disabled,
		Command: t.Command, Args: t.Args, Dir: t.Dir, Env: map[string]string{},
		URL: t.URL, Headers: map[string]string{},
	}
	if t.URL != "" {
		server.Transport = cmp.Or(string(t.Style), target.Auto)
	}
	for _, pair := range t.Env {
		key, value, _ := strings.Cut(pair, "=")
		server.Env[key] = value
	}
	for name, values := range t.Header {
		server.Headers[name] = strings.Join(values, ", ")
	}
	return server
}

func printServer(console *console, entry config.Entry) {
	const widest = 4 << 10
	shown := entry.Target.Masked()
	console.print(bold, human.Line(entry.Name, widest))
	if entry.Disabled {
		console.print(dim, " (disabled)")
	}
	console.println(plain, "  "+human.Line(cmp.Or(shown.Line(), target.LocalName), widest))
	details := append(shown.Env, target.HeaderLines(shown.Header)...)
	if shown.Dir != "" {
		details = append(details, "in "+shown.Dir)
	}
	for _, optional := range shown.Origin.Optional {
		if id, isInput := strings.CutPrefix(optional.Variable, "input:"); isInput {
			details = append(details, "optional: --input "+id+"=VALUE")
		}
	}
	for _, line := range details {
		console.println(dim, "    "+human.Line(line, widest))
	}
}
