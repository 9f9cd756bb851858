package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"yuyi/internal/fault"
	"yuyi/internal/httpapi"
	"yuyi/internal/mcp"
	"yuyi/internal/ops"
	"yuyi/internal/web"
	"yuyi/internal/workbench"
)

// serving is the flags that serve and mcp share.
type serving struct {
	addr    string
	open    bool
	options httpapi.Options
}

func newServing(cmd *cobra.Command, addr, help string) *serving {
	s := &serving{options: httpapi.Options{Token: os.Getenv("YUYI_TOKEN"), Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}}
	cmd.Args, cmd.Flags().SortFlags = cobra.NoArgs, false
	cmd.Flags().StringVar(&s.addr, "addr", addr, help)
	cmd.Flags().StringArrayVar(&s.options.Hosts, "host", nil, "also answer to the host `NAME`, as behind a proxy; this needs a token")
	cmd.Flags().DurationVar(&s.options.Timeout, "timeout", 2*time.Minute, "give up on a request after `TIME`")
	return s
}

const ballast = 32 << 20 // never touched, so it takes no memory itself

// listen serves HTTP until it is interrupted. Tools are at /mcp.
func (s *serving) listen(ctx context.Context, w *workbench.Workbench, tools []ops.Operation, path string) error {
	l, err := httpapi.Listen(s.addr, s.options)
	if err != nil {
		return err
	}
	server := httpapi.New(w, s.options)
	defer server.Close()
	server.Handle("/mcp", mcp.Handler(w, mcp.Options{Operations: tools, Timeout: s.options.Timeout, Log: s.options.Log, Turn: server.Turn}))
	if path == "" {
		web.Mount(server, w)
	}
	// With little else on the heap, garbage would be collected after every few requests.
	defer runtime.KeepAlive(make([]byte, ballast))
	printError(fmt.Sprintf("serving at http://%s%s", l.Addr(), path))
	if s.open {
		go openBrowser(*l.Addr().(*net.TCPAddr))
	}
	return server.Serve(ctx, l)
}

func openBrowser(at net.TCPAddr) {
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	if err := browser.OpenURL("http://" + at.String()); err != nil {
		printError(fmt.Sprintf("no browser could be opened (%v); open http://%s yourself", err, &at))
	}
}

func (s *serving) runs(cmd *cobra.Command, w *workbench.Workbench, serve func(context.Context) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if s.options.Timeout <= 0 {
			return fault.Invalidf("--timeout must be a time above 0, such as 90s")
		}
		ctx, stop := context.WithCancel(cmd.Context())
		defer stop()
		go w.Maintain(ctx)
		if err := serve(ctx); err != nil {
			return runError{err}
		}
		return nil
	}
	return cmd
}

type serveCommand struct{}

func (serveCommand) name() string { return "serve" }

func (serveCommand) cobra(w *workbench.Workbench) *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve", Short: "Offer the web workbench, and the commands over HTTP",
		Long: `Offer the web workbench, and the commands over HTTP.

'yuyi wordnet show' is /v1/wordnet/show, and so on; /openapi.json describes them
all. Read-only MCP tools are at /mcp. On an address that other machines can reach,
set YUYI_TOKEN to a secret, which clients send as a bearer token and browsers ask for.`,
		Example: `  yuyi serve --open
  curl 'http://127.0.0.1:8390/v1/wordnet/show?word=bank'
  curl http://127.0.0.1:8390/v1/tag -d '{"text": "She sat on the bank."}'`,
	}
	s := newServing(cmd, "127.0.0.1:8390", "listen at `HOST:PORT`; port 0 takes any that is free")
	cmd.Flags().BoolVar(&s.open, "open", false, "open the web workbench in your browser")
	cmd.Flags().DurationVar(&s.options.JobTime, "job-timeout", 24*time.Hour, "give up on a job after `TIME`")
	upload := cmd.Flags().Uint32("max-upload", 2048, "take at most `MB` of files in a request")
	readOnly := cmd.Flags().Bool("read-only", false, "offer nothing that changes wordnets, corpora or labels")
	return s.runs(cmd, w, func(ctx context.Context) error {
		if s.options.JobTime <= 0 {
			return fault.Invalidf("--job-timeout must be a time above 0, such as 2h")
		}
		s.options.Upload, s.options.Renderers = int64(*upload)<<20, renderers()
		s.options.Operations = slices.DeleteFunc(workbench.Served(), func(op ops.Operation) bool { return *readOnly && op.Access != ops.Read })
		go w.Warm(ctx)
		tools, _ := mcp.Choose(nil, false) // only a name can be wrong
		return s.listen(ctx, w, tools, "")
	})
}

type mcpCommand struct{}

func (mcpCommand) name() string { return "mcp" }

func (mcpCommand) cobra(w *workbench.Workbench) *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Offer the commands as tools of the Model Context Protocol",
		Long: `Offer the commands as tools of the Model Context Protocol.

An assistant's program starts 'yuyi mcp', and talks to it on standard input and
output. Each result is short, and names the command that reproduces it.`,
		Example: "  yuyi mcp\n  yuyi mcp --addr 127.0.0.1:8391 --write",
	}
	s := newServing(cmd, "", "speak streamable HTTP at `HOST:PORT`, in place of standard input and output")
	names := cmd.Flags().StringSlice("tools", nil, "offer only the tools with these `NAMES` or first words, such as wordnet,search; or all")
	write := cmd.Flags().Bool("write", false, "also offer the tools that change wordnets, corpora and labels")
	return s.runs(cmd, w, func(ctx context.Context) error {
		tools, err := mcp.Choose(*names, *write)
		if err != nil {
			return err
		}
		if s.addr != "" {
			return s.listen(ctx, w, tools, "/mcp")
		}
		if isTerminal(os.Stdin) {
			printError("waiting for an MCP client on standard input; Ctrl-D ends it")
		}
		return mcp.Stdio(ctx, w, mcp.Options{Operations: tools, Timeout: s.options.Timeout, Log: s.options.Log})
	})
}
