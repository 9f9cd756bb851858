package httpapi

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/ops"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

type object = map[string]any

// describe writes the OpenAPI document.
func (s *Server) describe() []byte {
	types := newSchemas()
	paths := types.fixedPaths()
	for _, op := range s.Operations {
		paths[pathOf(op)] = s.describeOperation(op, types)
	}
	build, _ := workbench.Version.Call(context.Background(), s.w, struct{}{}) // it cannot fail
	components := object{"schemas": types.named, "responses": object{"Problem": object{
		"description": "What went wrong, and what to do", "content": content(problemType, types.of(reflect.TypeFor[Problem]())),
	}}}
	document := object{"openapi": "3.1.0", "paths": paths, "components": components, "info": object{
		"title": "yuyi", "version": build.Version,
		"description": fmt.Sprintf("A workbench for word meaning. A request may take %g seconds, and a job %g. A body may hold %d MB of JSON or %d MB of files; "+
			"a result %d MB of JSON, or %d MB if it is streamed or a job's. A field named a_b is the flag --a-b in messages.",
			s.Timeout.Seconds(), s.JobTime.Seconds(), mostBody>>20, s.Upload>>20, mostJSON>>20, mostStreamed>>20),
	}}
	if s.Token != "" {
		components["securitySchemes"] = object{"token": object{"type": "http", "scheme": "bearer"}}
		document["security"] = []any{object{"token": []any{}}}
	}
	data, _ := table.Marshal(document) // it holds only plain values
	return data
}

func content(mediaType string, schema object) object {
	return object{mediaType: object{"schema": schema}}
}

func parameter(in, name string, required bool, schema object) object {
	return object{"name": name, "in": in, "required": required, "schema": schema}
}

func responses(done object) object {
	return object{"200": object{"description": "Done", "content": done}, "default": object{"$ref": "#/components/responses/Problem"}}
}

func (s *Server) describeOperation(op ops.Operation, types *schemas) object {
	results := object{}
	for _, f := range s.formats(op) {
		name, _, _ := strings.Cut(mediaType(f), ";")
		results[name] = object{}
	}
	if !op.Exports() {
		envelope := types.fields(reflect.TypeFor[About]())
		envelope["result"] = types.result(op.Result)
		maps.Copy(results, content(jsonType, object{"type": "object", "properties": envelope, "required": []string{"result", "command", "notices"}}))
	}
	format := parameter("query", "format", false, object{"type": "string", "enum": s.formats(op), "default": s.formats(op)[0]})
	method := func(prefix string, parameters ...any) object {
		return object{
			"operationId": prefix + strings.ReplaceAll(op.Name, " ", "_"), "tags": strings.Fields(op.Name)[:1], "summary": op.Summary,
			"description": op.Help, "parameters": parameters, "responses": responses(results),
		}
	}
	post := method("", format, parameter("query", "job", false, object{"type": "boolean", "description": "answer at once with a job"}))
	post["responses"].(object)["202"] = object{"description": "A job", "content": content(jsonType, types.of(reflect.TypeFor[Job]()))}
	bodies, form, query := content(jsonType, op.Schema()), op.Schema(), []any{format}
	post["requestBody"] = object{"content": bodies, "required": len(form["required"].([]string)) > 0}
	properties, inQuery := form["properties"].(object), true
	for _, f := range op.Fields() {
		required := slices.Contains(form["required"].([]string), f.Name)
		if !f.IsSource() || f.Name == "text" {
			query = append(query, parameter("query", f.Name, required, properties[f.Name].(object)))
			continue
		}
		file := object{"type": "string", "format": "binary"}
		if f.Value.Kind() == reflect.Slice {
			file = object{"type": "array", "items": file}
		}
		properties[f.Name], bodies["multipart/form-data"], inQuery = file, object{"schema": form}, inQuery && !required
	}
	if op.Access == ops.Read && inQuery {
		return object{"post": post, "get": method("get_", query...)}
	}
	return object{"post": post}
}

func (types *schemas) fixedPaths() object {
	method := func(id, summary string, done object, parameters ...any) object {
		return object{"operationId": id, "tags": []string{"server"}, "summary": summary, "parameters": append([]any{}, parameters...), "responses": responses(done)}
	}
	job, id := content(jsonType, types.of(reflect.TypeFor[Job]())), parameter("path", "id", true, object{"type": "string"})
	wait := parameter("query", "wait", false, object{"type": "number", "minimum": 0, "maximum": longestWait, "description": "seconds to wait for its end"})
	return object{
		"/healthz": object{"get": method("health", "Tell that the server is up, and how busy", content(jsonType, types.of(reflect.TypeFor[Health]())))},
		"/v1/jobs": object{"get": method("list_jobs", "List your jobs", content(jsonType, types.of(reflect.TypeFor[[]Job]())))},
		"/v1/jobs/{id}": object{
			"get":    method("get_job", "Tell how far a job is", job, id, wait),
			"delete": method("delete_job", "Cancel a job, or forget one that is over", job, id),
		},
		"/v1/jobs/{id}/result": object{"get": method("get_job_result", "Give what the request would have given", object{"*/*": object{}}, id)},
	}
}
