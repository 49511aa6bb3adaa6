package rulepolicy

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	celgo "github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// Violation is one value that breaks a rule, in the words of the API server's denial.
type Violation struct {
	Field, Reason, Value, Detail string
	// Rule is the field of the Tenant's spec, such as network.denyNodePorts. It is empty if the policy names none.
	Rule string
	// Defaultable is set if the field is unset, and the API server may fill in the cluster's default and judge that.
	Defaultable bool
	// AlwaysDenied is set if rulesMode: Warn does not admit it.
	AlwaysDenied bool
	// OnlyWarns is set if the API server admits the object in every mode, with a warning.
	OnlyWarns bool
	// Exempt is set if the API server admits the value from the platform's controller whose work the object looks like.
	Exempt bool
}

func (v Violation) String() string { return v.Field + ": " + v.Reason + ": " + v.Detail }

// Judge returns all that the API server would hold against writing the object to the namespace, in the order of its denial.
// stored is the object that it replaces, or nil. An object for which the evaluation fails, as when it costs too much,
// is refused by the API server, and so has one violation. Once ctx has ended, the result means nothing.
func (k Kind) Judge(ctx context.Context, namespace *corev1.Namespace, object, stored runtime.Object) (all []Violation) {
	for _, r := range k.reporters {
		if !r.appliesTo(namespace) {
			continue
		}
		report, err := k.evaluate(ctx, r, namespace, object, stored)
		if err != nil {
			return []Violation{{Field: "spec", Reason: "RulesNotEvaluated", Detail: fmt.Sprintf("the rules of its Tenant cannot be evaluated for it (%v). Make it smaller.", err)}}
		}
		for _, v := range report {
			all = append(all, Violation{
				Field: v["field"], Reason: v["reason"], Value: v["value"], Detail: v["detail"], Defaultable: v["defaultable"] == "true",
				Rule: v["rule"], AlwaysDenied: !r.canWarn, OnlyWarns: !r.canDeny, Exempt: v["exempt"] == "true",
			})
		}
	}
	return all
}

// evaluate returns the policy's variable "report", for a request by a member: its match conditions are not asked.
func (k Kind) evaluate(ctx context.Context, r *reporter, namespace *corev1.Namespace, object, stored runtime.Object) ([]map[string]string, error) {
	operation := admission.Create
	if stored != nil {
		operation = admission.Update
	}
	attributes := &admission.VersionedAttributes{
		Attributes:    admission.NewAttributesRecord(object, stored, k.GroupVersionKind, namespace.Name, "", k.Resource, "", operation, nil, false, nil),
		VersionedKind: k.GroupVersionKind, VersionedObject: admission.NewLazyObject(object), VersionedOldObject: admission.NewLazyObject(stored),
	}
	request := cel.CreateAdmissionRequest(attributes, metav1.GroupVersionResource(k.Resource), metav1.GroupVersionKind(k.GroupVersionKind))
	results, _, err := r.compiled().ForInput(ctx, attributes, request, cel.OptionalVariableBindings{}, namespace, celconfig.RuntimeCELCostBudget)
	if err != nil {
		return nil, err
	}
	if results[0].Error != nil {
		return nil, results[0].Error
	}
	converted, err := results[0].EvalResult.ConvertToNative(reflect.TypeFor[[]map[string]string]())
	report, _ := converted.([]map[string]string)
	return report, err
}

// compile accepts only the CEL of Kubernetes 1.30, as the oldest supported API server does in a new policy.
func compile(variables []admissionv1.Variable, text string) cel.ConditionEvaluator {
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(version.MajorMinor(1, 30)))
	utilruntime.Must(err)
	options := cel.OptionalVariableDeclarations{}
	for _, v := range variables {
		if result := compiler.CompileAndStoreVariable(expression{v.Name, v.Expression}, options, environment.NewExpressions); result.Error != nil {
			panic(fmt.Errorf("variable %s: %w", v.Name, result.Error))
		}
	}
	evaluator := compiler.CompileCondition([]cel.ExpressionAccessor{expression{text: text}}, options, environment.NewExpressions)
	utilruntime.Must(errors.Join(evaluator.CompilationErrors()...))
	return evaluator
}

// expression is CEL of any type. The library's own type for that would bring a hundred more packages into the program.
type expression struct{ name, text string }

func (e expression) GetName() string          { return e.name }
func (e expression) GetExpression() string    { return e.text }
func (expression) ReturnTypes() []*celgo.Type { return []*celgo.Type{celgo.AnyType} }
