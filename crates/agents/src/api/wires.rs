//! What differs between the vendors' requests.

use rig_core::catalog::{Catalog, ModelSpec};
use rig_core::completion::{CacheRetention, CompletionRequest, Reasoning};
use rig_core::operation::Completion;
use rig_core::providers::openai::responses_api::wire::Responses;
use rig_core::providers::openai::wire::{self as openai, BodyRewrite, Dialect, OpenAIConfig};
use rig_core::providers::registry::ProviderId;
use rig_core::providers::{anthropic, gemini, ollama};
use rig_core::streaming::CompletionStream;
use rig_core::wire::{Encoded, Wire, WireFrame};
use serde_json::{Value, json};

use super::answer::explain;
use super::lean::{Lean, LeanChat};
use super::transport::Link;
use super::{Endpoint, Failure, ModelOptions};
use crate::vendor::Vendor;

/// Anthropic's format needs an output limit, also for a model that rig's catalogue lacks.
const NEW_CLAUDE_OUTPUT_TOKENS: u64 = 32_000;
const OTHER_OUTPUT_TOKENS: u64 = 8_192;

/// Adds the vendor's own fields to a request and sends it. `cache_key` is the same for all of a thread's requests.
pub fn open(
    link: Link,
    options: &ModelOptions,
    mut request: CompletionRequest,
    cache_key: Option<&str>,
) -> Result<CompletionStream, Failure> {
    let (base_url, model) = (link.endpoint.base_url().to_owned(), options.model.clone());
    let spec = catalogued(&link.endpoint, &model);
    let reasoning = request.options.reasoning;
    let asks_to_reason = reasoning.is_some_and(|reasoning| reasoning != Reasoning::Off);
    let mut fields = json!({});
    match link.endpoint.vendor {
        Vendor::Anthropic => {
            // Newer models hide their reasoning unless asked. Those that bind context reason by default.
            let is_adaptive = match reasoning {
                None => spec.is_some_and(|spec| spec.compat.binds_context),
                Some(Reasoning::Effort(_)) => spec.is_none_or(|spec| spec.compat.adaptive_thinking),
                Some(_) => false,
            };
            if is_adaptive {
                fields["thinking"] = json!({"type": "adaptive", "display": "summarized"});
            }
            let fallback = if model.contains("claude") { NEW_CLAUDE_OUTPUT_TOKENS } else { OTHER_OUTPUT_TOKENS };
            let limit = spec.and_then(|spec| spec.max_output_tokens).map_or(fallback, u64::from);
            let wire = anthropic::Messages {
                provider: anthropic::AnthropicConfig::new("").with_base_url(base_url),
                model,
                default_max_tokens: Some(limit),
                prompt_caching: cache_key.is_some(),
                static_prefix_cache_ttl: None,
                strict_tools: false,
                tool_input_streaming: anthropic::ToolInputStreaming::Eager,
            };
            send(wire, link, request, fields, options)
        }
        Vendor::OpenAi => {
            fields["store"] = false.into();
            if let Some(key) = cache_key {
                fields["prompt_cache_key"] = key.into();
            }
            // Not by default: OpenAI refuses summaries to an organisation that it has not verified.
            if asks_to_reason {
                fields["reasoning"] = json!({"summary": "auto"});
            }
            send(Responses::new(OpenAIConfig::new("").with_base_url(base_url), model), link, request, fields, options)
        }
        Vendor::Gemini => {
            if asks_to_reason || reasoning.is_none() && spec.is_some_and(|spec| spec.reasoning.supported) {
                fields["generationConfig"] = json!({"thinkingConfig": {"includeThoughts": true}});
            }
            let config = gemini::GeminiConfig::new("").with_base_url(base_url);
            send(gemini::completion::GenerateContent::new(config, model), link, request, fields, options)
        }
        Vendor::Ollama => {
            if let Some(tokens) = options.context_window {
                fields["options"] = json!({"num_ctx": tokens});
            }
            let wire = ollama::Chat::new(ollama::OllamaConfig::new().with_base_url(base_url), model);
            send(wire, link, request, fields, options)
        }
        Vendor::Compatible => {
            let mut dialect = hosted_dialect(&base_url).unwrap_or_else(|| {
                if let Some(effort) = request.options.reasoning.take_if(|set| !matches!(set, Reasoning::Budget { .. }))
                {
                    fields["reasoning_effort"] = effort_word(effort).into();
                }
                plain_dialect()
            });
            dialect.quirks.done_without_finish_reason = true;
            if dialect.name == openai::OPENROUTER.name && model.starts_with("anthropic/") {
                request.options.cache = cache_key.map(|_| CacheRetention::Short);
            }
            send(
                LeanChat(OpenAIConfig::with_key(&dialect, "").with_base_url(base_url).chat(model)),
                link,
                request,
                fields,
                options,
            )
        }
    }
}

/// What rig knows of a hosted model. The first call parses its catalogue.
pub fn catalogued(endpoint: &Endpoint, model: &str) -> Option<&'static ModelSpec> {
    let provider = match endpoint.vendor {
        Vendor::Anthropic => anthropic::PROVIDER_NAME,
        Vendor::OpenAi => openai::OPENAI.name,
        Vendor::Gemini => gemini::PROVIDER_NAME,
        Vendor::Compatible => hosted_dialect(endpoint.base_url())?.name,
        Vendor::Ollama => return None,
    };
    Catalog::builtin().find(ProviderId::catalog(provider)?, model)
}

/// rig knows the habits of OpenRouter, Mistral, DeepSeek and others. A local address could be any server.
fn hosted_dialect(base_url: &str) -> Option<Dialect> {
    let is_here = |dialect: &&Dialect| dialect.base_url == base_url && dialect.quirks.hooks.is_none();
    openai::all().find(is_here).filter(|_| base_url.starts_with("https://")).copied()
}

fn plain_dialect() -> Dialect {
    let mut dialect = Dialect::gateway(Vendor::Compatible.kind(), "", "");
    // This rewrite sends text as a string, not as an array of parts, which some servers refuse.
    dialect.quirks.rewrite = BodyRewrite::Perplexity;
    dialect
}

fn effort_word(reasoning: Reasoning) -> &'static str {
    match reasoning {
        Reasoning::Effort(effort) => effort.as_str(),
        _ => "none",
    }
}

fn send<W: Wire<Op = Completion, Payload = Encoded, Frame = WireFrame>>(
    wire: W,
    link: Link,
    mut request: CompletionRequest,
    mut fields: Value,
    options: &ModelOptions,
) -> Result<CompletionStream, Failure> {
    overlay(&mut fields, &options.extra_body.clone().into());
    request.additional_params = Some(fields);
    let model = rig_core::Model::new(Lean(wire), link);
    model.stream(request).map_err(|error| explain(&model.transport.endpoint, error))
}

fn overlay(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value));
        }
        (base, over) => over.clone_into(base),
    }
}
