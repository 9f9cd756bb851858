package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func (j *job) measurePeer(b benchmark, r *result, onlySetUp bool) (err error) {
	command, err := j.peerCommand(b.peer, placeholder.FindAllString(b.run, -1))
	if err != nil || onlySetUp {
		return err
	}
	var last report
	defer os.RemoveAll(j.tmp)
	r.Peer, err = fastest(repetitions, func() (c cost, err error) {
		if err = j.emptyTmp(); err == nil {
			c, last, err = j.runPeer(command, b.peer.python != "")
		}
		if r.PeerWarm == 0 || last.Warm < r.PeerWarm {
			r.PeerWarm = last.Warm
		}
		return c, err
	})
	if err != nil {
		return fmt.Errorf("%s: %w", b.peer.name, err)
	}
	if b.checksPeer() {
		return b.agree(r.Answer, b.peer.name, last.Answer)
	}
	return nil
}

var borrowed = regexp.MustCompile(`\$\d`)

// peerCommand takes $1, $2 and so on from ours.
func (j *job) peerCommand(p peer, ours []string) ([]string, error) {
	line := borrowed.ReplaceAllStringFunc(p.python+p.shell, func(s string) string {
		i, _ := strconv.Atoi(s[1:])
		return ours[i-1]
	})
	programs, command := p.programs, []string{"bash", "-o", "pipefail", "-ec", line}
	if p.python != "" {
		programs, command = []string{j.python}, append([]string{j.python, "-m", "peers"}, words(line)...)
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return nil, missing(program + " is not on the PATH")
		}
	}
	return j.expandAll(command)
}

// report is what bench/peers/__main__.py prints.
type report struct {
	Answer   string
	Finished float64 // the Unix time at which the work was first done
	CPU, MB  float64 // until then
	Warm     float64
	Missing  string
}

// runPeer takes a script's last line as its answer, and its whole time as its warm one.
func (j *job) runPeer(command []string, isPython bool) (c cost, r report, err error) {
	var out bytes.Buffer
	start := time.Now()
	if c, err = j.timed(command, &out); err != nil {
		return c, r, err
	}
	_, last := cutLastLine(out.String())
	if !isPython {
		return c, report{Answer: strings.TrimSpace(last), Warm: c.Seconds}, nil
	}
	if json.Unmarshal([]byte(last), &r) != nil {
		return c, r, errors.New("it printed no report")
	}
	if r.Missing != "" {
		return c, r, missing("Python lacks " + r.Missing)
	}
	return cost{r.Finished - float64(start.UnixMicro())/1e6, r.CPU, r.MB}, r, nil
}
