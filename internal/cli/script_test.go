package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"yuyi": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script. A script has an empty store and no network.
// $INTERNAL is the folder of the packages, for their fixtures.
func TestScripts(t *testing.T) {
	internal, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": status, "answer": answer},
		Setup: func(env *testscript.Env) error {
			env.Setenv("INTERNAL", internal)
			env.Setenv("YUYI_HOME", filepath.Join(env.WorkDir, ".yuyi"))
			env.Setenv("HF_HOME", filepath.Join(env.WorkDir, ".hf"))
			env.Setenv("HF_HUB_OFFLINE", "1")
			env.Setenv("YUYI_MIRROR", "off")
			env.Setenv("YUYI_WORDNET_PATH", filepath.Join(env.WorkDir, ".none"))
			return nil
		},
	})
}

// status runs a command and checks its exit status: "status 2 yuyi tag absent".
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := ts.Exec(args[1], args[2:]...).(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
