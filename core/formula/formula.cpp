#include "formula/formula.hpp"

#include <muParser.h>

#include <cmath>

namespace assay::host {
namespace {

void define_operators(mu::Parser& parser) {
  parser.ClearConst();
  parser.EnableOptimizer(false);  // It reorders arithmetic, which changes what equals what.
  parser.DefineOprtChars("%@");
  parser.DefineInfixOprtChars("+-~$");
  parser.DefineOprt(
      "%", +[](double left, double right) { return left - right * std::floor(left / right); },
      mu::prMUL_DIV);
  parser.DefineOprt(
      "@", +[](double left, double right) { return std::floor(left / right); }, mu::prMUL_DIV);
  const auto negate = +[](double value) { return value == 0 ? 1.0 : 0.0; };
  parser.DefineInfixOprt("$", negate);
  parser.DefineInfixOprt("~", negate, mu::prLAND + 1);
  parser.DefineFun(
      "floor", +[](double value) { return std::floor(value); });
  parser.DefineFun(
      "ceil", +[](double value) { return std::ceil(value); });
}

class Parsed final : public Formula {
 public:
  Mistake read(const char* text, double* variables, std::size_t count) override try {
    define_operators(parser_);
    for (std::size_t index = 0; index < count; ++index)
      parser_.DefineVar("v" + std::to_string(index), variables + index);
    parser_.SetExpr(text);
    parser_.Eval();
    return parser_.GetNumResults() == 1 ? Mistake::none : Mistake::several_values;
  } catch (const mu::ParserError& error) {
    if (error.GetCode() == mu::ecMISSING_PARENS) return Mistake::open_bracket;
    return error.GetCode() == mu::ecUNEXPECTED_EOF ? Mistake::early_end : Mistake::other;
  }

  double value() override { return parser_.Eval(); }

 private:
  mu::Parser parser_;
};

}  // namespace
}  // namespace assay::host

assay::host::Formula* assay_new_formula() {
  return new assay::host::Parsed;
}
